/** Runs the tasks of one key one after another, in the order given, and those of different keys side by side. */
export class KeyedQueue {
  #last = new Map<string, Promise<unknown>>();

  isBusy(key: string): boolean {
    return this.#last.has(key);
  }

  run<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const result = this.#last.get(key)?.then(task, task) ?? task();
    this.#last.set(key, result);
    const forget = (): void => {
      if (this.#last.get(key) === result) this.#last.delete(key);
      // V8 chains a Map's outgrown tables, which keeps what they held from being collected young.
      if (this.#last.size === 0) this.#last = new Map();
    };
    result.then(forget, forget);
    return result;
  }
}
