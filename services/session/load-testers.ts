import { LOAD_TEST_USER_LIFETIME_MS } from '../../protocol/limits.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import type { RedisClient } from '../../runtime/redis.ts';
import type { Sessions } from './sessions.ts';

/** Users, by when they are to be deleted. */
export const LOAD_TESTERS_KEY = 'load-testers';

/** Fewer than erasure gets through in the same time, so that a real user's deletion never queues behind these. */
const DELETIONS_AT_ONCE = 50;

/** Keeps track of load tests' users, so that those of a run that died do not stay. */
export class LoadTesters {
  readonly #store: RedisClient;
  readonly #bus: Bus;
  readonly #sessions: Sessions;

  constructor(store: RedisClient, bus: Bus, sessions: Sessions) {
    this.#store = store;
    this.#bus = bus;
    this.#sessions = sessions;
  }

  /** Comes before the user is made, so that a crash between the two leaves nobody behind. */
  async note(user: string): Promise<void> {
    await this.#store.zadd(LOAD_TESTERS_KEY, this.#bus.clock.nowMs() + LOAD_TEST_USER_LIFETIME_MS, user);
  }

  async forget(user: string): Promise<void> {
    await this.#store.zrem(LOAD_TESTERS_KEY, user);
  }

  async deleteExpired(): Promise<void> {
    if (!this.#bus.owns(LOAD_TESTERS_KEY)) return;
    const nowMs = this.#bus.clock.nowMs();
    const users = await this.#store.zrangebyscore(LOAD_TESTERS_KEY, 0, nowMs, 'LIMIT', 0, DELETIONS_AT_ONCE);
    await Promise.all(
      users.map(async (user) => {
        await this.#sessions.deleteUser({ user, guest: true });
        await this.forget(user);
      }),
    );
  }
}
