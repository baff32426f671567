import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SESSIONS_PER_USER } from '../../../protocol/account-limits.ts';
import { DEFAULT_PRECISION } from '../../../protocol/cell.ts';
import { eventSpecs, type EventName, type Reply, type Sent } from '../../../protocol/catalog.ts';
import { MAX_BLOCKS } from '../../../protocol/limits.ts';
import { Area, PLACES } from '../../users/area.ts';
import type { Crowd } from '../../users/crowd.ts';
import type { User } from '../../users/user.ts';

export const PASSWORD = 'only for a load test';
/** So that the default sizes both stay within a user's limit of sessions. */
const SIZE_PER_SESSION = 5;
/** For this long after a burst, a gateway holds requests back so that they can share a batch. */
const QUIET_AFTER_MS = 600;

/** Sends an event as a client does, by its route or over the socket. Fields that are in the path go there. */
export async function ask<Name extends EventName>(user: User, name: Name, input: Sent<Name>): Promise<Reply<Name>> {
  const { http } = eventSpecs.get(name)!;
  if (!http) return user.call(name, input);
  const path = http.path.replace(/:(\w+)/g, (_, field: string) => (input as Record<string, string>)[field]!);
  const hasBody = http.method !== 'get' && http.method !== 'delete';
  const body = await user.fetch(http.method.toUpperCase(), path, hasBody ? input : undefined);
  return (body.length === 0 || http.archive ? {} : JSON.parse(body.toString())) as Reply<Name>;
}

export function say(from: User, to: User): Promise<Reply<'chat:send'>> {
  return from.call('chat:send', { to: to.id, clientId: randomUUID(), text: 'Are you still by the fountain?' });
}

export interface Account {
  user: User;
  handle: string;
  recoveryCode: string;
}

function once<Result>(make: () => Promise<Result>): () => Promise<Result> {
  let made: Promise<Result> | undefined;
  return () => (made ??= make());
}

/** Users who have `size` of something. Each is made when a route first needs it, and is then shared. */
export class World {
  readonly crowd: Crowd;
  readonly size: number;
  readonly area = new Area(PLACES.city.spreadMeters, DEFAULT_PRECISION);

  constructor(crowd: Crowd, size: number) {
    this.crowd = crowd;
    this.size = size;
  }

  async newUser(): Promise<User> {
    const user = await this.crowd.enter();
    await user.connect();
    return user;
  }

  async #newUsers(count: number): Promise<User[]> {
    const users = await this.crowd.gather(count);
    await this.crowd.setUp(users, (user) => user.connect());
    return users;
  }

  readonly others = once(() => this.#newUsers(this.size));

  /** A new user, to whom each of the others has sent a request. */
  async newWithRequests(): Promise<User> {
    const user = await this.newUser();
    await this.crowd.setUp(await this.others(), (other) => say(other, user));
    return user;
  }

  /** A new user with a conversation with each of the others. */
  async newWithChats(): Promise<User> {
    const user = await this.newWithRequests();
    await this.crowd.setUp(await this.others(), (other) => say(user, other));
    return user;
  }

  /** Has that many conversations and blocks, and that many messages with `partner`. */
  readonly regular = once(async () => {
    const [user, partner] = [await this.newWithChats(), (await this.others())[0]!];
    await this.crowd.setUp(await this.others(), (_, index) => (index % 2 ? say(user, partner) : say(partner, user)));
    // One is left for the route that blocks.
    const blocked = await this.crowd.gather(Math.min(this.size, MAX_BLOCKS - 1));
    await this.crowd.setUp(blocked, ({ id }) => user.call('user:block', { id }));
    await sleep(QUIET_AFTER_MS);
    return { user, partner };
  });

  /** Stands among that many. */
  readonly onlooker = once(async () => {
    const user = await this.newUser();
    await this.crowd.setUp([user, ...(await this.others())], (each) => this.place(each));
    await sleep(QUIET_AFTER_MS);
    return user;
  });

  place(user: User): Promise<unknown> {
    return user.call('location:set', { cell: this.area.cellOf(this.area.anywhere()) });
  }

  async signUp(user: User): Promise<Account> {
    const handle = `load test ${randomUUID()}`;
    const { recoveryCode } = await ask(user, 'account:create', { name: 'Load test', handle, password: PASSWORD });
    return { user, handle, recoveryCode };
  }

  /** The same user in a further session. */
  async link(user: User): Promise<User> {
    const { code } = await ask(user, 'deviceCode:create', {});
    return this.crowd.adopt(user.id, (await ask(user, 'deviceCode:redeem', { code })).token);
  }

  /** A new user with a fifth as many sessions, with room for one more. */
  async newWithSessions(): Promise<User> {
    const user = await this.crowd.enter();
    const length = Math.min(Math.ceil(this.size / SIZE_PER_SESSION), SESSIONS_PER_USER - 1) - 1;
    await this.crowd.setUp(Array.from({ length }), () => this.link(user));
    return user;
  }

  async newAccount(): Promise<Account> {
    return this.signUp(await this.newWithSessions());
  }

  readonly linked = once(() => this.newWithSessions());
}
