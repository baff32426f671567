/** Live Redis's time, so that deadlines and versions mean the same on every host. */
export class Clock {
  #offsetMs = performance.timeOrigin;
  #lastVersion = 0;

  nowMs(): number {
    return performance.now() + this.#offsetMs;
  }

  /** The time in microseconds, never the same twice. */
  nextVersion(): number {
    this.#lastVersion = Math.max(this.#lastVersion + 1, Math.round(this.nowMs() * 1000));
    return this.#lastVersion;
  }

  /**
   * Redis read `redisMs` at some moment between two readings of `performance.now()`. The clock moves only as far as
   * that proves it wrong, so a slow answer cannot disturb it.
   */
  correct(redisMs: number, askedAt: number, answeredAt: number): void {
    this.#offsetMs = Math.min(Math.max(this.#offsetMs, redisMs - answeredAt), redisMs - askedAt);
  }
}
