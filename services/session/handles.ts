import { script, type RedisClient } from '../../runtime/redis.ts';
import { hashToken, newId } from '../../runtime/token.ts';
import { keysOf } from './keys.ts';
import swapClaimLua from './swap-claim.lua';
import voidClaimLua from './void-claim.lua';

/** Far longer than a request lives. */
const VOID_SECONDS = 3600;

const swapClaim = script<0 | 1>(swapClaimLua);
const voidClaim = script<0 | 1>(voidClaimLua);

/** The same for every way of typing one handle, and undefined if nothing in it is visible. */
export function handleKeyOf(handle: string): string | undefined {
  const folded = handle
    .normalize('NFKC')
    .replace(/[\p{Default_Ignorable_Code_Point}\u2800]/gu, '')
    // The way through upper case joins ß with ss, ς with σ, and ı with i. İ leaves a loose dot.
    .toLowerCase()
    .toUpperCase()
    .toLowerCase()
    .replaceAll('i\u0307', 'i')
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .trim();
  return folded === '' ? undefined : hashToken(folded);
}

const claimKeyOf = (handleKey: string): string => `handle:${handleKey}`;
const claimantOf = (claim: string): string => claim.split(' ')[0]!;

/** While this key exists, the claim cannot be committed. It is in the claimant's hash slot. */
const voidKeyOf = (claim: string): string => `${keysOf(claimantOf(claim))[0]}:void:${claim.split(' ')[1]}`;

/**
 * Who has which handle. A handle and its user lie in different hash slots, so the handle's key holds only a claim (a
 * user and an attempt), and the commit point is the writing of `handleKey` in the user's own hash. Whoever meets a claim
 * that is not committed voids it there, and takes over. So of rivals exactly one wins, and a crash holds no handle.
 */
export class Handles {
  readonly #store: RedisClient;

  constructor(store: RedisClient) {
    this.#store = store;
  }

  /** Gives the key whose existence must stop the commit, or undefined if the handle is someone else's. */
  async claim(handleKey: string, user: string): Promise<string | undefined> {
    const claim = `${user} ${newId()}`;
    const seen = await this.#store.get(claimKeyOf(handleKey));
    if (seen !== null && !(await this.#void(handleKey, seen))) return undefined;
    if (await swapClaim(this.#store, [claimKeyOf(handleKey)], [seen ?? '', claim])) return voidKeyOf(claim);
    return this.claim(handleKey, user);
  }

  /** Removes a claim of this user's that is not, or no longer, committed. */
  async release(handleKey: string, user: string): Promise<void> {
    const seen = await this.#store.get(claimKeyOf(handleKey));
    if (seen === null || claimantOf(seen) !== user) return;
    if (await this.#void(handleKey, seen)) await swapClaim(this.#store, [claimKeyOf(handleKey)], [seen, '']);
  }

  /** The only user who may have the handle. Their own hash says whether they do. */
  async claimant(handleKey: string): Promise<string | undefined> {
    const claim = await this.#store.get(claimKeyOf(handleKey));
    return claim === null ? undefined : claimantOf(claim);
  }

  /** False if the claim is committed. */
  async #void(handleKey: string, claim: string): Promise<boolean> {
    const [user, , , grave] = keysOf(claimantOf(claim));
    return (await voidClaim(this.#store, [user, grave, voidKeyOf(claim)], [handleKey, VOID_SECONDS])) === 1;
  }
}
