import { SESSIONS_PER_USER } from '../../protocol/account-limits.ts';
import { SESSION_LIFETIME_MS } from '../../protocol/limits.ts';
import type { Stamp } from '../../protocol/stamp.ts';
import { SESSIONS_TOPIC, type SignedInDevice } from '../../protocol/subjects/session.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import { busyScript } from '../../runtime/busy-script.ts';
import { script, type RedisClient } from '../../runtime/redis.ts';
import { hashToken, newToken, type Credential } from '../../runtime/token.ts';
import checkSessionLua from './check-session.lua';
import endSessionsLua from './end-sessions.lua';
import type { Erasures } from './erasures.ts';
import { keysOf } from './keys.ts';
import openSessionLua from './open-session.lua';

/** A session's last use is written down this coarsely, so that most checks do not wait for the disk. */
const RENEW_AFTER_MS = 24 * 60 * 60 * 1000;
const DEVICE_ID_LENGTH = 12;

/** A stamp without its session. */
export type Identity = Omit<Stamp, 'session'>;

/** What has been checked: a password, or a session that vouches for the new one. Each is given as its hash. */
export type Proof = [kind: 'password' | 'session', hash: string];

const checkSession = busyScript<string | null>(checkSessionLua);
const openSession = script<0 | 1>(openSessionLua);
const endSessions = script<0 | 1>(endSessionsLua);

export function stampOf(identityJson: string, session: string): Stamp {
  return { ...(JSON.parse(identityJson) as Identity), session };
}

export function deviceJson(label = ''): string {
  return JSON.stringify({ label, createdAt: Date.now() });
}

/** Sessions in the store. One is known by its token's hash, and the token is kept nowhere. */
export class Sessions {
  readonly #store: RedisClient;
  readonly #bus: Bus;
  readonly #erasures: Erasures;

  constructor(store: RedisClient, bus: Bus, erasures: Erasures) {
    this.#store = store;
    this.#bus = bus;
    this.#erasures = erasures;
  }

  /** Makes gateways check the user's sessions again, and the user's devices read again what they show. */
  announce(user: string): void {
    this.#bus.notify([SESSIONS_TOPIC], 'session:changed', { user });
  }

  async check({ user, tokenHash }: Credential): Promise<Stamp | undefined> {
    const values = [tokenHash, this.#nowMs(), SESSION_LIFETIME_MS, RENEW_AFTER_MS];
    const stored = await checkSession(this.#store, keysOf(user), values);
    return stored === null ? undefined : stampOf(stored, tokenHash);
  }

  async isAlive({ user, tokenHash }: Credential): Promise<boolean> {
    const usedAt = await this.#store.hget(keysOf(user)[1], tokenHash);
    return usedAt !== null && this.#nowMs() - Number(usedAt) <= SESSION_LIFETIME_MS;
  }

  /** Gives a new token, unless the proof has ceased to hold since it was checked. */
  async open(user: string, proof: Proof, label: string | undefined): Promise<string | undefined> {
    const token = newToken(user);
    const values = [...proof, hashToken(token), this.#nowMs(), deviceJson(label), SESSIONS_PER_USER];
    if (!(await openSession(this.#store, keysOf(user), values))) return undefined;
    this.announce(user);
    return token;
  }

  async list({ user, session }: Stamp): Promise<SignedInDevice[]> {
    const [, sessionsKey, devicesKey] = keysOf(user);
    const [sessions, devices] = await Promise.all([this.#store.hgetall(sessionsKey), this.#store.hgetall(devicesKey)]);
    return Object.entries(sessions)
      .map(([tokenHash, usedAt]) => ({
        id: tokenHash.slice(0, DEVICE_ID_LENGTH),
        label: '',
        ...(JSON.parse(devices[tokenHash] ?? '{}') as { label?: string; createdAt?: number }),
        current: tokenHash === session,
        usedAt: Number(usedAt),
      }))
      .filter(({ usedAt }) => this.#nowMs() - usedAt <= SESSION_LIFETIME_MS)
      .sort((a, b) => Number(b.current) - Number(a.current) || b.usedAt - a.usedAt);
  }

  /** The token hash of the session that `list` calls `id`. */
  async find(user: string, id: string): Promise<string | undefined> {
    return (await this.#store.hkeys(keysOf(user)[1])).find((hash) => hash.slice(0, DEVICE_ID_LENGTH) === id);
  }

  /** Ends one session, or all. A guest who is left with none can never return, and so is deleted. */
  end(caller: Stamp, tokenHash = ''): Promise<void> {
    return this.#end(caller, tokenHash, false);
  }

  deleteUser(caller: Pick<Stamp, 'user' | 'guest'>): Promise<void> {
    return this.#end(caller, '', true);
  }

  async #end({ user, guest }: Pick<Stamp, 'user' | 'guest'>, tokenHash: string, bury: boolean): Promise<void> {
    const values = [tokenHash, bury ? 'bury' : '', this.#nowMs(), SESSION_LIFETIME_MS];
    const commit = async (): Promise<boolean> => (await endSessions(this.#store, keysOf(user), values)) === 1;
    await (bury || guest ? this.#erasures.queueAround(user, commit) : commit());
    this.announce(user);
  }

  #nowMs(): number {
    return Math.floor(this.#bus.clock.nowMs());
  }
}
