import { availableParallelism } from 'node:os';
import { hash, verify } from '@node-rs/argon2';
import pLimit from 'p-limit';
import { PASSWORD_MIN_CODE_POINTS } from '../../protocol/account-limits.ts';
import { commonRefusals } from '../../protocol/errors.ts';
import { accountRefusals } from '../../protocol/subjects/account.ts';
import type { Clock } from '../../runtime/bus/clock.ts';

/** With the library's Argon2id. A hash names its own costs, so raising them leaves older ones valid. */
const COSTS = { memoryCost: 19 * 1024, timeCost: 2, parallelism: 1 };
/** Leaves cores, and threads of Node's four, to everything else. */
const AT_ONCE = availableParallelism() > 2 ? 2 : 1;
const MAX_WAITING = 200;
/** With less than this left, the caller would hear `timeout` where `unavailable` is the truth. */
const MARGIN_MS = 1000;

/** Keyboards differ in how they compose one character. */
const normalise = (password: string): string => password.toWellFormed().normalize('NFKC');

export function requireLength(password: string): void {
  if (Array.from(password).length < PASSWORD_MIN_CODE_POINTS) throw accountRefusals.short_password();
}

/** Hashes off the event loop, a few at a time, and refuses what it could not finish by `expiresAtMs`. */
export class Passwords {
  readonly #clock: Clock;
  readonly #limit = pLimit(AT_ONCE);

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  hash(password: string, expiresAtMs: number): Promise<string> {
    return this.#inTurn(expiresAtMs, () => hash(normalise(password), COSTS));
  }

  /** Without a stored hash it does the same work, so that the time taken does not tell which handles exist. */
  async matches(stored: string | undefined, password: string, expiresAtMs: number): Promise<boolean> {
    if (stored !== undefined) return this.#inTurn(expiresAtMs, () => verify(stored, normalise(password)));
    await this.hash(password, expiresAtMs);
    return false;
  }

  async #inTurn<Result>(expiresAtMs: number, work: () => Promise<Result>): Promise<Result> {
    if (this.#limit.pendingCount >= MAX_WAITING) throw commonRefusals.overloaded();
    return this.#limit(() => {
      if (this.#clock.nowMs() > expiresAtMs - MARGIN_MS) throw commonRefusals.overloaded();
      return work();
    });
  }
}
