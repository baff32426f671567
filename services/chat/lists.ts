import { commonRefusals } from '../../protocol/errors.ts';
import { busyScript } from '../../runtime/busy-script.ts';
import type { RedisClient } from '../../runtime/redis.ts';
import { folderOf, reverse, type Folder, type Pair, type State } from './conversation.ts';
import { setSwitch } from './conversations.ts';
import fileLua from './file.lua';

const LISTS = ['partners', 'chats', 'requests', 'blocking', 'blockedBy'] as const;
type List = (typeof LISTS)[number];

const file = busyScript<null>(fileLua);

const keyOf = (user: string, name: List | 'settings'): string => `chat:user:{${user}}:${name}`;
const keysOf = (user: string): string[] => LISTS.map((list) => keyOf(user, list));

/**
 * Each user's lists of other people. They lie in other hash slots than the conversations, so an entry is only a hint
 * to look: what is shown and what is allowed always comes from the conversation.
 */
export class Lists {
  readonly #store: RedisClient;

  constructor(store: RedisClient) {
    this.#store = store;
  }

  /** Called ahead of a message too, so that no stored message is ever out of sight. */
  async file({ me, them }: Pair, folder: Folder | undefined, atMs: number): Promise<void> {
    await file(
      this.#store,
      [keyOf(me, 'partners'), keyOf(me, 'chats'), keyOf(me, 'requests')],
      [them, folder ?? '', atMs],
    );
  }

  /** Brings both people's folders into line with a conversation. It can be repeated. */
  async follow(pair: Pair, state: State): Promise<void> {
    const followFor = async (own: Pair, seen: State): Promise<void> => {
      if (seen.last && !seen.mine.gone) await this.file(own, folderOf(seen), seen.last.at);
    };
    await Promise.all([followFor(pair, state), followFor(pair.reversed, reverse(state))]);
  }

  /** Called ahead of a block's commit, so that a crash between the two errs on the side of keeping people apart. */
  async noteBlock({ me, them }: Pair, atMs: number): Promise<void> {
    const note = (user: string, list: List, score: number, other: string): Promise<unknown> =>
      this.#store.zadd(keyOf(user, list), 'NX', score, other);
    await Promise.all([note(me, 'partners', 0, them), note(them, 'partners', 0, me)]);
    await Promise.all([note(me, 'blocking', atMs, them), note(them, 'blockedBy', 0, me)]);
  }

  /** Says whether there was one. */
  async forgetBlock({ me, them }: Pair): Promise<boolean> {
    const theirs = await this.#store.zrem(keyOf(them, 'blockedBy'), me);
    return (await this.#store.zrem(keyOf(me, 'blocking'), them)) + theirs > 0;
  }

  async drop({ me, them }: Pair, lists: readonly List[] = LISTS): Promise<void> {
    await Promise.all(lists.map((list) => this.#store.zrem(keyOf(me, list), them)));
  }

  count(user: string, list: List): Promise<number> {
    return this.#store.zcard(keyOf(user, list));
  }

  /** The latest first. A cursor is a time, and how many entries of that very time have been given. */
  async page(user: string, list: List, size: number, cursor?: string): Promise<{ ids: string[]; cursor?: string }> {
    const [, time = '+inf', given = '0'] = /^(\d{1,15}):(\d{1,9})$/.exec(cursor ?? '') ?? [];
    if (cursor && time === '+inf') throw commonRefusals.bad_input({ message: 'cursor: Not one that was given out' });
    const flat = await this.#store.zrevrangebyscore(keyOf(user, list), time, 0, 'WITHSCORES', 'LIMIT', given, size + 1);
    const ids = flat.filter((_, index) => index % 2 === 0);
    if (ids.length <= size) return { ids };
    const times = flat.filter((_, index) => index % 2 === 1).slice(0, size);
    const last = times.at(-1)!;
    const tied = size - times.indexOf(last) + (last === time ? Number(given) : 0);
    return { ids: ids.slice(0, size), cursor: `${last}:${tied}` };
  }

  /** Everyone with whom the user shares any state, by id, from `first` on. */
  partners(user: string, count: number, first = ''): Promise<string[]> {
    return this.#store.zrangebylex(keyOf(user, 'partners'), `[${first}`, '+', 'LIMIT', 0, count);
  }

  blocked(user: string, direction: 'blocking' | 'blockedBy'): Promise<string[]> {
    return this.#store.zrange(keyOf(user, direction), 0, '-1');
  }

  async isPaused(user: string): Promise<boolean> {
    return (await this.#store.hget(keyOf(user, 'settings'), 'paused')) === '1';
  }

  async pause(user: string, paused: boolean, issuedAt: number): Promise<void> {
    await setSwitch(this.#store, [keyOf(user, 'settings')], ['paused', Number(paused), issuedAt]);
  }

  async erase(user: string): Promise<void> {
    await this.#store.unlink(...keysOf(user), keyOf(user, 'settings'));
  }
}
