import { commonRefusals } from '../../protocol/errors.ts';

/** Called exactly once, with the JSON text of a reply or of an error. */
export type OnReply = (ok: boolean, json: string) => void;

const MAX_WAITING = 10_000;
/** More than can wait, so that a free slot is never far. */
const SLOTS = 16_384;
/** Replies that take this much of their deadline mean that a queue has formed. It is then cut to a few that keep it busy. */
const BEHIND_FRACTION = 1 / 6;
const ALWAYS_ADMITTED = 512;
const SWEEP_MS = 250;
const NO_ANSWER = JSON.stringify(commonRefusals.no_answer().body);

/** How the requests of one name are faring. */
interface Queue {
  waiting: number;
  lastDelayMs: number;
}

interface Waiting {
  number: number;
  onReply: OnReply;
  queue: Queue;
  sentAt: number;
  timeoutMs: number;
}

/** Requests that await a reply. One timer serves all their deadlines, which therefore run up to 250 ms late. */
export class Pending {
  // A ring, not a Map: V8 chains a Map's outgrown tables, which carries what they held into the old generation.
  readonly #slots = new Array<Waiting | undefined>(SLOTS).fill(undefined);
  readonly #queues = new Map<string, Queue>();
  #size = 0;
  #lastNumber = 0;
  #timer: NodeJS.Timeout | undefined;

  /**
   * Returns the number that the reply must carry, or undefined where the request should be refused: past a point, more
   * of them would only wait longer, until all ran out together.
   */
  add(name: string, onReply: OnReply, timeoutMs: number): number | undefined {
    let queue = this.#queues.get(name);
    if (!queue) this.#queues.set(name, (queue = { waiting: 0, lastDelayMs: 0 }));
    const behind = queue.waiting >= ALWAYS_ADMITTED && queue.lastDelayMs > timeoutMs * BEHIND_FRACTION;
    if (behind || this.#size >= MAX_WAITING) return undefined;
    if (queue.waiting++ === 0) queue.lastDelayMs = 0;

    let number = this.#lastNumber + 1;
    while (this.#slots[number % SLOTS]) number++;
    this.#lastNumber = number;
    this.#slots[number % SLOTS] = { number, onReply, queue, sentAt: performance.now(), timeoutMs };
    this.#size++;
    this.#timer ??= setTimeout(() => this.expire(performance.now()), SWEEP_MS);
    return number;
  }

  settle(number: number, ok: boolean, json: string): void {
    const request = this.#slots[number % SLOTS];
    if (request?.number !== number) return;
    this.#slots[number % SLOTS] = undefined;
    this.#size--;
    request.queue.waiting--;
    request.queue.lastDelayMs = performance.now() - request.sentAt;
    request.onReply(ok, json);
  }

  /** Fails the requests that were due by then. */
  expire(by: number): void {
    const due =
      this.#size === 0 ? [] : this.#slots.filter((request) => request && request.sentAt + request.timeoutMs <= by);
    for (const request of due) this.settle(request!.number, false, NO_ANSWER);
    clearTimeout(this.#timer);
    this.#timer = this.#size > 0 ? setTimeout(() => this.expire(performance.now()), SWEEP_MS) : undefined;
  }
}
