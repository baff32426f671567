import { commonRefusals, Refusal } from '../../protocol/errors.ts';
import type { Stamp } from '../../protocol/stamp.ts';
import type { Log } from '../log.ts';
import { replyLine, REQUEST_TIMEOUT_MS, type Reader } from './wire.ts';

const MAX_IN_HAND = 10_000;

export interface Call<Caller = Stamp | undefined> {
  caller: Caller;
  /** When the request was first made, in microseconds. Of two writes of one state, the older loses. */
  issuedAt: number;
  /** By the bus's clock. The caller has given up by then. */
  expiresAtMs: number;
}

/** A reply or a push that is JSON text already. */
export class Encoded {
  readonly json: string;

  constructor(json: string) {
    this.json = json;
  }
}

export function encode(body: unknown): string {
  return body instanceof Encoded ? body.json : JSON.stringify(body);
}

export type Handler = (input: unknown, call: Call) => unknown;

/** Runs the handlers of the events that this process serves, and answers for them. */
export class Handlers {
  readonly #byName = new Map<string, Handler>();
  readonly #log: Log;
  readonly #isAble: () => boolean;
  readonly #send: (line: string) => void;
  #inHand = 0;

  constructor(log: Log, isAble: () => boolean, send: (line: string) => void) {
    this.#log = log;
    this.#isAble = isAble;
    this.#send = send;
  }

  get idle(): boolean {
    return this.#inHand === 0;
  }

  set(name: string, handler: Handler): void {
    this.#byName.set(name, handler);
  }

  /** `line` stands after the kind of a request. */
  handle(line: Reader, bornAtMs: number): void {
    const name = line.field();
    line.field();
    const number = line.field();
    const sender = line.field();
    const issuedAt = Number(line.field());
    const stamp = line.field();
    try {
      const handler = this.#byName.get(name);
      if (!handler || !this.#isAble()) throw commonRefusals.service_down();
      if (this.#inHand >= MAX_IN_HAND) throw commonRefusals.overloaded();
      const caller = stamp === '' ? undefined : (JSON.parse(stamp) as Stamp);
      const reply = handler(JSON.parse(line.rest()), { caller, issuedAt, expiresAtMs: bornAtMs + REQUEST_TIMEOUT_MS });
      if (reply instanceof Promise) void this.#answerLater(name, sender, number, reply);
      else this.#answer(sender, number, true, reply);
    } catch (error) {
      this.#refuse(name, sender, number, error);
    }
  }

  async #answerLater(name: string, sender: string, number: string, reply: Promise<unknown>): Promise<void> {
    this.#inHand++;
    try {
      this.#answer(sender, number, true, await reply);
    } catch (error) {
      this.#refuse(name, sender, number, error);
    } finally {
      this.#inHand--;
    }
  }

  #refuse(name: string, sender: string, number: string, error: unknown): void {
    if (!(error instanceof Refusal)) this.#log.error({ err: error, event: name }, 'A handler failed');
    this.#answer(sender, number, false, (error instanceof Refusal ? error : commonRefusals.fault()).body);
  }

  #answer(sender: string, number: string, ok: boolean, body: unknown): void {
    if (number === '0') return;
    this.#send(replyLine(sender, number, ok, encode(body)));
  }
}
