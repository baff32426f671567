import { commonRefusals } from '../../protocol/errors.ts';

export interface LaneLimits {
  running: number;
  waiting: number;
  waitMs: number;
}

interface Waiter {
  user: string;
  start(): void;
}

/** A bounded queue in which users take turns, so that one person's album does not hold up another's photo. */
export class Lane {
  readonly #limits: LaneLimits;
  readonly #waiting = new Set<Waiter>();
  #running = 0;

  constructor(limits: LaneLimits) {
    this.#limits = limits;
  }

  /** Rejects with `unavailable`, without running the task, if the queue is full or its turn does not come in time. */
  async run<Result>(user: string, task: () => Promise<Result>): Promise<Result> {
    if (this.#running < this.#limits.running) this.#running++;
    else await this.#wait(user);
    try {
      return await task();
    } finally {
      this.#passOn();
    }
  }

  #wait(user: string): Promise<void> {
    if (this.#waiting.size >= this.#limits.waiting) throw commonRefusals.overloaded();
    return new Promise((resolve, reject) => {
      const start = (): void => {
        clearTimeout(timer);
        resolve();
      };
      const waiter = { user, start };
      const timer = setTimeout(() => {
        this.#waiting.delete(waiter);
        reject(commonRefusals.overloaded());
      }, this.#limits.waitMs);
      this.#waiting.add(waiter);
    });
  }

  #passOn(): void {
    const [next, ...others] = this.#waiting;
    if (!next) return void this.#running--;
    this.#waiting.delete(next);
    for (const sameUser of others.filter(({ user }) => user === next.user)) {
      this.#waiting.delete(sameUser);
      this.#waiting.add(sameUser);
    }
    next.start();
  }
}
