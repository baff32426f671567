import { commonRefusals } from '../../protocol/errors.ts';
import { OPEN_SPACE, type Card, type Stamp } from '../../protocol/stamp.ts';
import type { Profile, User } from '../../protocol/subjects/profile.ts';
import { busyScript } from '../../runtime/busy-script.ts';
import { script, type RedisClient } from '../../runtime/redis.ts';
import type { Credential } from '../../runtime/token.ts';
import createUserLua from './create-user.lua';
import { keysOf } from './keys.ts';
import { deviceJson, stampOf, type Identity } from './sessions.ts';
import updateProfileLua from './update-profile.lua';

/** The part of a profile that is not on the card. */
type About = Partial<Pick<Profile, 'work' | 'bio' | 'interests'>>;

const createUser = busyScript<string>(createUserLua);
const updateProfile = script<0 | 1>(updateProfileLua);

export function newIdentityJson(user: string, card: Card, space = OPEN_SPACE): string {
  const identity: Identity = { user, guest: true, space, role: 'member', profileVersion: 1, card };
  return JSON.stringify(identity);
}

function fieldsOf({ work, bio, interests }: About): string[] {
  const fields = { work, bio, interests: interests && JSON.stringify(interests) };
  return Object.entries(fields).flatMap(([field, value]) => (value === undefined ? [] : [field, value]));
}

/** Users and their profiles in the store. */
export class Users {
  readonly #store: RedisClient;

  constructor(store: RedisClient) {
    this.#store = store;
  }

  /** Makes a guest, with a session unless `tokenHash` is empty. A user who exists already stays as they are. */
  async create({ user, tokenHash }: Credential, card: Card, device?: string, space?: string): Promise<Stamp> {
    const values = [tokenHash, Date.now(), deviceJson(device), 'identity', newIdentityJson(user, card, space)];
    return stampOf(await createUser(this.#store, keysOf(user), values), tokenHash);
  }

  async update(user: string, card: { name?: string; avatar?: string | null }, about: About): Promise<void> {
    const found = await updateProfile(this.#store, keysOf(user), [JSON.stringify(card), ...fieldsOf(about)]);
    if (!found) throw commonRefusals.no_session();
  }

  /** The caller as they see themselves. */
  async own(id: string): Promise<User> {
    const found = await this.#read(id);
    if (!found) throw commonRefusals.no_session();
    return { ...found.profile, ...found.own };
  }

  /** As it is seen from `space`, where nobody outside it exists. */
  async profile(id: string, space: string): Promise<Profile | undefined> {
    const found = await this.#read(id);
    return found?.own.space === space ? found.profile : undefined;
  }

  async createdAt(id: string): Promise<number> {
    return Number(await this.#store.hget(keysOf(id)[0], 'createdAt'));
  }

  async cards(users: string[], space?: string): Promise<(Card & { id: string })[]> {
    const stored = await Promise.all(users.map((user) => this.#store.hget(keysOf(user)[0], 'identity')));
    const identities = stored.filter((json) => json !== null).map((json) => JSON.parse(json) as Identity);
    return identities
      .filter((identity) => space === undefined || identity.space === space)
      .map(({ user, card }) => ({ id: user, ...card }));
  }

  async #read(id: string): Promise<{ profile: Profile; own: Omit<User, keyof Profile> } | undefined> {
    const fields = ['identity', 'work', 'bio', 'interests', 'handle'];
    const [identity, work, bio, interests, handle] = await this.#store.hmget(keysOf(id)[0], ...fields);
    if (!identity) return undefined;
    const { card, guest, space } = JSON.parse(identity) as Identity;
    return {
      profile: { id, ...card, work: work ?? '', bio: bio ?? '', interests: JSON.parse(interests ?? '[]') as string[] },
      own: { guest, space, handle: handle ?? undefined },
    };
  }
}
