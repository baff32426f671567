import { Refusal } from '../../protocol/errors.ts';
import type { Quota } from '../../protocol/spec.ts';
import { accountRefusals } from '../../protocol/subjects/account.ts';
import type { RateLimiter } from '../../runtime/rate-limiter.ts';

const within15Minutes = (count: number): Quota => ({ per: 'address', count, seconds: 900, in: 'live' });

const FROM_ONE_NETWORK = within15Minutes(10);
const FROM_EVERYWHERE = within15Minutes(30);
const UNDER_SIEGE = within15Minutes(2);

/**
 * Throttles sign-ins to one handle, whether or not it exists. Guesses from many networks never close a handle, or a
 * stranger could keep its owner out. They only leave each network fewer tries.
 */
export class Guesses {
  readonly #limiter: RateLimiter;

  constructor(limiter: RateLimiter) {
    this.#limiter = limiter;
  }

  /** Counts a try before it is checked, so that tries made at once cannot slip past together. */
  async spend(handleKey: string, network: string): Promise<void> {
    const pair = `${handleKey} ${network}`;
    let waitMs = await this.#waitMs('guess', FROM_ONE_NETWORK, pair);
    if (!waitMs && (await this.#waitMs('guess-anywhere', FROM_EVERYWHERE, handleKey))) {
      waitMs = await this.#waitMs('guess-under-siege', UNDER_SIEGE, pair);
    }
    if (waitMs) throw accountRefusals.too_many_guesses({ retryAfterMs: waitMs });
  }

  async forgive(handleKey: string, network: string): Promise<void> {
    const pair = `${handleKey} ${network}`;
    await Promise.all([
      this.#limiter.restore('guess', FROM_ONE_NETWORK, pair),
      this.#limiter.restore('guess-under-siege', UNDER_SIEGE, pair),
    ]);
  }

  async #waitMs(action: string, quota: Quota, who: string): Promise<number | undefined> {
    try {
      await this.#limiter.spend(action, quota, who);
      return undefined;
    } catch (error) {
      if (error instanceof Refusal && error.body.code === 'rate_limited') return error.body.retryAfterMs;
      throw error;
    }
  }
}
