import { commonRefusals } from '../../protocol/errors.ts';

/** Called exactly once, with the JSON text of a reply or of an error. */
export type OnReply = (ok: boolean, json: string) => void;

const SWEEP_MS = 250;
const NO_ANSWER = JSON.stringify(commonRefusals.no_answer().body);

/** Requests that await a reply. One timer serves all their deadlines, which therefore run up to 250 ms late. */
export class Pending {
  readonly #waiting = new Map<number, { onReply: OnReply; dueAt: number }>();
  #lastNumber = 0;
  #timer: NodeJS.Timeout | undefined;

  get size(): number {
    return this.#waiting.size;
  }

  /** Returns the number that the reply must carry. */
  add(onReply: OnReply, timeoutMs: number): number {
    this.#waiting.set(++this.#lastNumber, { onReply, dueAt: performance.now() + timeoutMs });
    this.#timer ??= setTimeout(() => this.expire(performance.now()), SWEEP_MS);
    return this.#lastNumber;
  }

  settle(number: number, ok: boolean, json: string): void {
    const request = this.#waiting.get(number);
    this.#waiting.delete(number);
    request?.onReply(ok, json);
  }

  /** Fails the requests that were due by then. */
  expire(by: number): void {
    for (const [number, { dueAt }] of [...this.#waiting]) if (dueAt <= by) this.settle(number, false, NO_ANSWER);
    clearTimeout(this.#timer);
    this.#timer = this.size > 0 ? setTimeout(() => this.expire(performance.now()), SWEEP_MS) : undefined;
  }
}
