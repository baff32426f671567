import type { EventSpec, Quota } from '../protocol/spec.ts';
import type { RateLimiter } from '../runtime/rate-limiter.ts';

/** Covers, together, everything that declares no quota of its own, refused requests included. */
const GENERAL: Quota = { per: 'user', count: 600, seconds: 10, in: 'memory' };

export interface Spender {
  user: string | undefined;
  address: string;
}

/** Rejects with `rate_limited` if the caller has used up the event's quota. */
export function spendQuota(
  limiter: RateLimiter,
  name: string,
  spec: EventSpec | undefined,
  who: Spender,
): Promise<void> {
  const quota = spec?.quota ?? GENERAL;
  const key = (quota.per === 'user' ? who.user : undefined) ?? who.address;
  return limiter.spend(spec?.quota ? name : 'general', quota, key);
}
