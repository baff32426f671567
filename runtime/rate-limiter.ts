import { createHmac } from 'node:crypto';
import { RateLimiterMemory, RateLimiterRedis, RateLimiterRes, type RateLimiterAbstract } from 'rate-limiter-flexible';
import { commonRefusals } from '../protocol/errors.ts';
import type { Quota } from '../protocol/spec.ts';
import { LOAD_TEST_SPACE, type Stamp } from '../protocol/stamp.ts';
import type { RedisClient } from './redis.ts';
import type { RoleSettings } from './settings.ts';

/** Whether rates and quotas hold for this caller. Rules about consent and size hold for everyone. */
export function isLimited(settings: RoleSettings, caller: Stamp | undefined): boolean {
  return settings.PROXIMITY_RATE_LIMITS && caller?.space !== LOAD_TEST_SPACE;
}

/** Counts uses against the quotas that `protocol/` declares. */
export class RateLimiter {
  readonly #settings: RoleSettings;
  readonly #redis: RedisClient;
  readonly #limiters = new Map<string, RateLimiterAbstract>();

  /** `redis` holds the quotas that are counted for all instances together. */
  constructor(settings: RoleSettings, redis: RedisClient) {
    this.#settings = settings;
    this.#redis = redis;
  }

  limits(caller: Stamp | undefined): boolean {
    return isLimited(this.#settings, caller);
  }

  /** Counts uses of `action` by a user or an address. Rejects with `rate_limited` once the quota is spent. */
  async spend(action: string, quota: Quota, who: string, uses = 1): Promise<void> {
    if (!this.#settings.PROXIMITY_RATE_LIMITS) return;
    try {
      await this.#limiterFor(action, quota).consume(this.#keyOf(quota, who), uses);
    } catch (outcome) {
      throw outcome instanceof RateLimiterRes
        ? commonRefusals.too_fast({ retryAfterMs: Math.max(1, outcome.msBeforeNext) })
        : commonRefusals.service_down();
    }
  }

  /** Rejects as `spend` would, and counts nothing. */
  async check(action: string, quota: Quota, who: string): Promise<void> {
    const used = await this.#limiterFor(action, quota).get(this.#keyOf(quota, who));
    if (used?.remainingPoints === 0) throw commonRefusals.too_fast({ retryAfterMs: Math.max(1, used.msBeforeNext) });
  }

  /** Gives the whole quota back. */
  async restore(action: string, quota: Quota, who: string): Promise<void> {
    if (this.#settings.PROXIMITY_RATE_LIMITS) await this.#limiterFor(action, quota).delete(this.#keyOf(quota, who));
  }

  /** Stands for an address wherever one is counted, so that the address itself is kept nowhere. */
  pseudonymOf(address: string): string {
    return createHmac('sha256', this.#settings.PROXIMITY_SECRET).update(address).digest('base64url');
  }

  #keyOf(quota: Quota, who: string): string {
    return quota.per === 'user' ? who : this.pseudonymOf(who);
  }

  #limiterFor(action: string, quota: Quota): RateLimiterAbstract {
    let limiter = this.#limiters.get(action);
    if (!limiter) {
      const options = { keyPrefix: `quota:${action}`, points: quota.count, duration: quota.seconds };
      limiter =
        quota.in === 'memory'
          ? new RateLimiterMemory(options)
          : new RateLimiterRedis({ ...options, storeClient: this.#redis });
      this.#limiters.set(action, limiter);
    }
    return limiter;
  }
}
