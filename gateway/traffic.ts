const WINDOW_MS = 250;
const BUSY_SENDERS = 8;

/** Tells whether a request is likely to find company if it waits. One fast client alone never makes it so. */
export class Traffic {
  readonly #senders = new Set<object>();
  #windowEndsAt = 0;
  #busyUntil = 0;

  /** Notes a request, and says whether the gateway is busy. */
  note(sender: object): boolean {
    const now = performance.now();
    if (now > this.#windowEndsAt) {
      this.#senders.clear();
      this.#windowEndsAt = now + WINDOW_MS;
    }
    if (this.#senders.size < BUSY_SENDERS && this.#senders.add(sender).size === BUSY_SENDERS) {
      this.#busyUntil = this.#windowEndsAt + WINDOW_MS;
    }
    return now < this.#busyUntil;
  }
}
