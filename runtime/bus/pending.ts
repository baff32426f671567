import { commonRefusals } from '../../protocol/errors.ts';

/** Called exactly once, with the JSON text of a reply or of an error. */
export type OnReply = (ok: boolean, json: string) => void;

const MAX_WAITING = 10_000;
/** More than can wait, so that a free slot is never far. */
const SLOTS = 16_384;
const SWEEP_MS = 250;
const NO_ANSWER = JSON.stringify(commonRefusals.no_answer().body);

interface Waiting {
  number: number;
  onReply: OnReply;
  dueAt: number;
}

/** Requests that await a reply. One timer serves all their deadlines, which therefore run up to 250 ms late. */
export class Pending {
  // A ring, not a Map: V8 chains a Map's outgrown tables, which carries what they held into the old generation.
  readonly #slots = new Array<Waiting | undefined>(SLOTS).fill(undefined);
  #size = 0;
  #lastNumber = 0;
  #timer: NodeJS.Timeout | undefined;

  get full(): boolean {
    return this.#size >= MAX_WAITING;
  }

  /** Returns the number that the reply must carry. */
  add(onReply: OnReply, timeoutMs: number): number {
    let number = this.#lastNumber + 1;
    while (this.#slots[number % SLOTS]) number++;
    this.#lastNumber = number;
    this.#slots[number % SLOTS] = { number, onReply, dueAt: performance.now() + timeoutMs };
    this.#size++;
    this.#timer ??= setTimeout(() => this.expire(performance.now()), SWEEP_MS);
    return number;
  }

  settle(number: number, ok: boolean, json: string): void {
    const request = this.#slots[number % SLOTS];
    if (request?.number !== number) return;
    this.#slots[number % SLOTS] = undefined;
    this.#size--;
    request.onReply(ok, json);
  }

  /** Fails the requests that were due by then. */
  expire(by: number): void {
    const due = this.#size === 0 ? [] : this.#slots.filter((request) => request && request.dueAt <= by);
    for (const request of due) this.settle(request!.number, false, NO_ANSWER);
    clearTimeout(this.#timer);
    this.#timer = this.#size > 0 ? setTimeout(() => this.expire(performance.now()), SWEEP_MS) : undefined;
  }
}
