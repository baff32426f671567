import { SESSION_LIFETIME_MS } from '../../protocol/limits.ts';
import { OPEN_SPACE, type Card, type Stamp } from '../../protocol/stamp.ts';
import { script, type RedisClient } from '../../runtime/redis.ts';
import type { Credential } from '../../runtime/token.ts';
import checkSessionLua from './check-session.lua';
import createUserLua from './create-user.lua';

/** A session's last use is written down this coarsely, so that most checks do not wait for the disk. */
const RENEW_AFTER_MS = 24 * 60 * 60 * 1000;

/** A stamp without its session, kept as JSON in the `identity` field of the user's hash. */
type Identity = Omit<Stamp, 'session'>;

const createUser = script<string>(createUserLua);
const checkSession = script<string | null>(checkSessionLua);

function keysOf(user: string): [user: string, sessions: string] {
  return [`user:{${user}}`, `user:{${user}}:sessions`];
}

function stampOf(identityJson: string, session: string): Stamp {
  return { ...(JSON.parse(identityJson) as Identity), session };
}

/** Users and their sessions in the store. A session is known by its token's hash, and the token is kept nowhere. */
export class Users {
  readonly #store: RedisClient;

  constructor(store: RedisClient) {
    this.#store = store;
  }

  /** Makes a guest, with a session unless `tokenHash` is empty. A user who exists already stays as they are. */
  async create({ user, tokenHash }: Credential, card: Card): Promise<Stamp> {
    const identity: Identity = { user, guest: true, space: OPEN_SPACE, role: 'member', profileVersion: 1, card };
    const stored = await createUser(this.#store, keysOf(user), [JSON.stringify(identity), tokenHash, Date.now()]);
    return stampOf(stored, tokenHash);
  }

  async check({ user, tokenHash }: Credential, nowMs: number): Promise<Stamp | undefined> {
    const values = [tokenHash, nowMs, SESSION_LIFETIME_MS, RENEW_AFTER_MS];
    const stored = await checkSession(this.#store, keysOf(user), values);
    return stored === null ? undefined : stampOf(stored, tokenHash);
  }

  async cards(users: string[]): Promise<(Card & { id: string })[]> {
    const stored = await Promise.all(users.map((user) => this.#store.hget(keysOf(user)[0], 'identity')));
    const identities = stored.filter((json) => json !== null).map((json) => JSON.parse(json) as Identity);
    return identities.map(({ user, card }) => ({ id: user, ...card }));
  }

  async endSession({ user, session }: Stamp): Promise<void> {
    await this.#store.hdel(keysOf(user)[1], session);
  }
}
