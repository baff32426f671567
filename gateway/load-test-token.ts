import { timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { LOAD_TEST_TOKEN_HEADER } from '../protocol/limits.ts';
import type { Quota } from '../protocol/spec.ts';
import { sessionRefusals } from '../protocol/subjects/session.ts';
import type { RateLimiter } from '../runtime/rate-limiter.ts';
import { hashToken } from '../runtime/token.ts';

const ACTION = 'load-test-token';
/** In memory, where no other request can come between the check and the count. */
const WRONG_TOKENS: Quota = { per: 'address', count: 10, seconds: 900, in: 'memory' };

/** Digests have one length, so comparing them gives away neither the token's content nor its size. */
const digestOf = (token: string): Buffer => Buffer.from(hashToken(token));

/** Recognises the operator's token, with which a load test makes its users. */
export class LoadTestToken {
  readonly #digest: Buffer | undefined;
  readonly #limiter: RateLimiter;

  constructor(token: string | undefined, limiter: RateLimiter) {
    this.#digest = token === undefined ? undefined : digestOf(token);
    this.#limiter = limiter;
  }

  /** False for a request that offers none. A wrong one is refused, so that test users never land among real ones. */
  async isIn(headers: IncomingHttpHeaders, address: string): Promise<boolean> {
    const given = headers[LOAD_TEST_TOKEN_HEADER];
    if (given === undefined) return false;
    // Before comparing, or an address that has used up its guesses could still tell a right one from a wrong one.
    await this.#limiter.check(ACTION, WRONG_TOKENS, address);
    if (this.#digest && timingSafeEqual(digestOf(String(given)), this.#digest)) return true;
    await this.#limiter.spend(ACTION, WRONG_TOKENS, address);
    throw sessionRefusals.bad_load_test_token();
  }
}
