import { USER_DATA_ROLES, type UserDataRole } from '../../protocol/subjects/user-data.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import { script, type RedisClient } from '../../runtime/redis.ts';
import finishErasureLua from './finish-erasure.lua';
import type { Handles } from './handles.ts';
import { keysOf } from './keys.ts';
import { PURGE_KEY } from './purge.ts';

/** Jobs by when they are due. A job is a user and the time at which it was queued. */
export const QUEUE_KEY = '{erasures}:queue';

/** Writes that were in flight at the deletion have landed by then. */
const LAST_ROUND_AFTER_MS = 10_000;
/** A job whose grave has not appeared by then was left by a deletion that failed. */
const ABANDONED_AFTER_MS = 60_000;
const RETRY_MS = 1000;
/** One user with much to erase gives way to the others after this long. */
const TURN_MS = 2000;
const JOBS_AT_ONCE = 100;

const finishErasure = script<null>(finishErasureLua);

/** Has every role erase what it holds on deleted users. Any step may be repeated, or run by two instances at once. */
export class Erasures {
  readonly #store: RedisClient;
  readonly #bus: Bus;
  readonly #handles: Handles;

  constructor(store: RedisClient, bus: Bus, handles: Handles) {
    this.#store = store;
    this.#bus = bus;
    this.#handles = handles;
  }

  /**
   * The queue is in another hash slot than the user, so a job is only a hint to look for a grave. It is queued before
   * `commit` may dig one, which leaves no moment at which a crash could lose it.
   */
  async queueAround(user: string, commit: () => Promise<boolean>): Promise<void> {
    const job = `${user} ${this.#bus.clock.nextVersion()}`;
    await this.#store.zadd(QUEUE_KEY, this.#bus.clock.nowMs(), job);
    if (!(await commit())) await this.#store.zrem(QUEUE_KEY, job);
  }

  async runDue(): Promise<void> {
    // The latest first, so that someone who deletes their account does not wait behind a load test's thousands.
    for (let more = true; more && this.#bus.owns(QUEUE_KEY);) {
      const jobs = await this.#store.zrevrangebyscore(QUEUE_KEY, this.#bus.clock.nowMs(), 0, 'LIMIT', 0, JOBS_AT_ONCE);
      await Promise.all(jobs.map((job) => this.#run(job)));
      more = jobs.length === JOBS_AT_ONCE;
    }
  }

  async #run(job: string): Promise<void> {
    const [user, queuedAtMicroseconds] = job.split(' ') as [string, string];
    const graveKey = keysOf(user)[3];
    const startedAtMs = this.#bus.clock.nowMs();
    const { atMs, space, handleKey } = await this.#store.hgetall(graveKey);
    if (space === undefined) {
      const abandoned = startedAtMs - Number(queuedAtMicroseconds) / 1000 > ABANDONED_AFTER_MS;
      return abandoned ? this.#finish(job) : this.#postpone(job, startedAtMs + RETRY_MS);
    }

    const done = await Promise.all(
      USER_DATA_ROLES.map((role) => this.#erase(role, user, space, startedAtMs + TURN_MS)),
    );
    const lastRoundAtMs = Number(atMs) + LAST_ROUND_AFTER_MS;
    if (done.includes(false) || startedAtMs < lastRoundAtMs) {
      // What is erased so far must leave Redis's files even if one role stays down.
      await this.#store.hincrby(PURGE_KEY, 'erased', 1);
      return this.#postpone(job, done.includes(false) ? startedAtMs + RETRY_MS : lastRoundAtMs);
    }
    if (handleKey) await this.#handles.release(handleKey, user);
    await this.#store.del(graveKey);
    await this.#finish(job);
  }

  /** False if the role has more to do, or cannot be reached. */
  async #erase(role: UserDataRole, user: string, space: string, untilMs: number): Promise<boolean> {
    do {
      const reply = await this.#bus.request(`${role}:erase`, { user, space }).catch(() => undefined);
      if (reply?.done !== false) return reply !== undefined;
    } while (this.#bus.clock.nowMs() < untilMs);
    return false;
  }

  async #postpone(job: string, untilMs: number): Promise<void> {
    await this.#store.zadd(QUEUE_KEY, 'XX', untilMs, job);
  }

  async #finish(job: string): Promise<void> {
    await finishErasure(this.#store, [QUEUE_KEY, PURGE_KEY], [job]);
  }
}
