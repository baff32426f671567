import type { Clock } from './clock.ts';

/** A frame leaves once it is this full, so that its receiver can start on it while the next is made. */
const FRAME_FULL_LENGTH = 96 * 1024;
const FRAME_FULL_LINES = 128;

export interface Batch {
  /** Each line, after a line break. */
  body: string;
  lines: number;
  /** When its oldest line entered the bus. */
  bornAtMs: number;
}

/** Gathers lines by receiver, so that each receiver is woken once for all of them. */
export class Outbox {
  readonly #clock: Clock;
  readonly #post: (receiver: string, batch: Batch) => Promise<void>;
  #batches = new Map<string, Batch>();
  #lastReceiver: string | undefined;
  #immediate: NodeJS.Immediate | undefined;
  #timer: NodeJS.Timeout | undefined;
  #dueAt = Infinity;
  #posted: Promise<unknown> = Promise.resolve();

  /** `post` never rejects. */
  constructor(clock: Clock, post: (receiver: string, batch: Batch) => Promise<void>) {
    this.#clock = clock;
    this.#post = post;
  }

  /** The line leaves after at most `waitMs`, or at the end of this turn of the event loop. */
  add(receiver: string, line: string, waitMs: number, bornAtMs?: number): void {
    let batch = this.#batches.get(receiver);
    if (!batch) {
      batch = { body: '', lines: 0, bornAtMs: bornAtMs ?? this.#clock.nowMs() };
      this.#batches.set(receiver, batch);
    } else if (receiver !== this.#lastReceiver) {
      // Batches leave in the order of their last lines: a subscription, told to every switch worker, is then in
      // place before the request that follows it has any effect.
      this.#batches.delete(receiver);
      this.#batches.set(receiver, batch);
    }
    this.#lastReceiver = receiver;
    batch.body += `\n${line}`;
    if (bornAtMs !== undefined && bornAtMs < batch.bornAtMs) batch.bornAtMs = bornAtMs;

    if (++batch.lines >= FRAME_FULL_LINES || batch.body.length >= FRAME_FULL_LENGTH) this.flush();
    else if (waitMs === 0) this.#immediate ??= setImmediate(this.flush);
    else this.#flushWithin(waitMs);
  }

  /** Resolves when Redis has taken, or failed to take, every line added so far. */
  async settled(): Promise<void> {
    await new Promise(setImmediate);
    this.flush();
    await this.#posted;
  }

  readonly flush = (): void => {
    clearImmediate(this.#immediate);
    clearTimeout(this.#timer);
    this.#immediate = this.#timer = undefined;
    this.#dueAt = Infinity;
    if (this.#batches.size === 0) return;
    const posts = Array.from(this.#batches, ([receiver, batch]) => this.#post(receiver, batch));
    // Not `clear`: V8 chains a cleared table to the next, and every frame would then outlive the young generation.
    this.#batches = new Map();
    this.#posted = Promise.all(posts);
  };

  #flushWithin(waitMs: number): void {
    if (this.#immediate) return;
    const dueAt = performance.now() + waitMs;
    if (dueAt >= this.#dueAt) return;
    clearTimeout(this.#timer);
    this.#dueAt = dueAt;
    this.#timer = setTimeout(this.flush, waitMs);
  }
}
