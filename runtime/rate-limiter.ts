import { createHmac } from 'node:crypto';
import { RateLimiterMemory, RateLimiterRedis, RateLimiterRes, type RateLimiterAbstract } from 'rate-limiter-flexible';
import { commonRefusals } from '../protocol/errors.ts';
import type { Quota } from '../protocol/spec.ts';
import type { RedisClient } from './redis.ts';
import type { RoleSettings } from './settings.ts';

/** Counts uses against the quotas that `protocol/` declares. */
export class RateLimiter {
  readonly enabled: boolean;
  readonly #secret: string;
  readonly #redis: RedisClient;
  readonly #limiters = new Map<string, RateLimiterAbstract>();

  /** `redis` holds the quotas that are counted for all instances together. */
  constructor(settings: RoleSettings, redis: RedisClient) {
    this.enabled = settings.PROXIMITY_RATE_LIMITS;
    this.#secret = settings.PROXIMITY_SECRET;
    this.#redis = redis;
  }

  /** Counts one use of `action` by a user or an address. Rejects with `rate_limited` once the quota is spent. */
  async spend(action: string, quota: Quota, who: string): Promise<void> {
    if (!this.enabled) return;
    try {
      await this.#limiterFor(action, quota).consume(this.#keyOf(quota, who));
    } catch (outcome) {
      throw outcome instanceof RateLimiterRes
        ? commonRefusals.too_fast({ retryAfterMs: Math.max(1, outcome.msBeforeNext) })
        : commonRefusals.service_down();
    }
  }

  /** Gives the whole quota back. */
  async restore(action: string, quota: Quota, who: string): Promise<void> {
    if (this.enabled) await this.#limiterFor(action, quota).delete(this.#keyOf(quota, who));
  }

  /** Stands for an address wherever one is counted, so that the address itself is kept nowhere. */
  pseudonymOf(address: string): string {
    return createHmac('sha256', this.#secret).update(address).digest('base64url');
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
