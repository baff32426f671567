import type { Input } from '../../protocol/catalog.ts';
import type { Stamp } from '../../protocol/stamp.ts';
import { chatRefusals, HISTORY_KILOBYTES } from '../../protocol/subjects/chat.ts';
import { Encoded } from '../../runtime/bus/handlers.ts';
import { KeyedQueue } from '../../runtime/keyed-queue.ts';
import type { RateLimiter } from '../../runtime/rate-limiter.ts';
import { clearedUpTo, describe, folderOf, Pair, type State } from './conversation.ts';
import { peopleOf, unblockedState, type Parts } from './parts.ts';

const INBOX_PAGE_SIZE = 30;

export function serveReading(parts: Parts, limiter: RateLimiter): void {
  const { bus, conversations, lists } = parts;

  const readers = new KeyedQueue();

  async function history(
    { with: them, after, before = Infinity, limit }: Input<'chat:history'>,
    caller: Stamp,
  ): Promise<string> {
    const pair = new Pair(caller.user, them);
    const state = await unblockedState(parts, pair);
    if (state.seq === 0 && (await peopleOf(bus, [them], caller.space)).size === 0) throw chatRefusals.no_such_person();
    const lowest = Math.max(after ?? 0, clearedUpTo(state)) + 1;
    const highest = Math.min(before - 1, state.seq);
    const first = after === undefined ? Math.max(lowest, highest - limit + 1) : lowest;
    const messages = await conversations.messages(pair, first, Math.min(highest, first + limit - 1));
    return `{"messages":[${messages.join()}]}`;
  }

  // One page at a time for a user, so that the quota has seen each before the next is read.
  bus.serve('chat:history', (input, { caller }) =>
    readers.run(caller.user, async () => {
      if (!limiter.limits(caller)) return new Encoded(await history(input, caller));
      await limiter.check('history', HISTORY_KILOBYTES, caller.user);
      const json = await history(input, caller);
      await limiter.spend('history', HISTORY_KILOBYTES, caller.user, Math.ceil(json.length / 1024));
      return new Encoded(json);
    }),
  );

  bus.serve('chat:conversation', async ({ with: them }, { caller }) => {
    const pair = new Pair(caller.user, them);
    const [state, people] = await Promise.all([unblockedState(parts, pair), peopleOf(bus, [them], caller.space)]);
    if (state.seq === 0 && people.size === 0) throw chatRefusals.no_such_person();
    return { conversation: describe(pair, state, people.get(them)) };
  });

  bus.serve('chat:inbox', async ({ folder, cursor }, { caller: { user } }) => {
    const [page, requests, paused] = await Promise.all([
      lists.page(user, folder, INBOX_PAGE_SIZE, cursor),
      lists.count(user, 'requests'),
      lists.isPaused(user),
    ]);
    const read = async (them: string): Promise<{ pair: Pair; state: State }> => {
      const pair = new Pair(user, them);
      return { pair, state: await conversations.state(pair) };
    };
    const [people, found] = await Promise.all([peopleOf(bus, page.ids), Promise.all(page.ids.map(read))]);
    const listed = found
      .filter(({ state }) => folderOf(state) === folder)
      .sort((a, b) => b.state.last!.at - a.state.last!.at)
      .map(({ pair, state }) => describe(pair, state, people.get(pair.them)));
    return { conversations: listed, cursor: page.cursor, requests, paused };
  });

  bus.serve('chat:relation', async ({ with: them }, { caller }) => ({
    accepted: them === caller.user || (await unblockedState(parts, new Pair(caller.user, them))).accepted,
  }));
}
