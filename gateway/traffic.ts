const WINDOW_MS = 250;
const BUSY_SENDERS = 8;

/** Tells whether a request is likely to find company if it waits. One fast client alone never makes it so. */
export class Traffic {
  readonly #senders = new Set<object>();
  #windowEndsAt = 0;
  #busyUntil = 0;

  note(sender: object): void {
    const now = performance.now();
    if (now > this.#windowEndsAt) {
      this.#senders.clear();
      this.#windowEndsAt = now + WINDOW_MS;
    }
    if (this.#senders.size < BUSY_SENDERS && this.#senders.add(sender).size === BUSY_SENDERS) {
      this.#busyUntil = this.#windowEndsAt + WINDOW_MS;
    }
  }

  /** The whole of an event's allowance while the gateway is busy, and otherwise none of it. */
  waitMs(allowedMs = 0): number {
    return allowedMs > 0 && performance.now() < this.#busyUntil ? allowedMs : 0;
  }
}
