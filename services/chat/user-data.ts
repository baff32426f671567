import type { ExportFile } from '../../protocol/subjects/user-data.ts';
import { Pair, type State } from './conversation.ts';
import { peopleOf, type Parts } from './parts.ts';

const ERASE_AT_ONCE = 50;
/** Leaves time to answer before the caller gives up. */
const ERASE_BUDGET_MS = 2000;
const EXPORT_PAGE_MESSAGES = 200;
const EXPORT_PAGE_PARTNERS = 50;

export function serveUserData({ bus, conversations, lists, notifier, turns }: Parts): void {
  /** The partner leaves the user's list last, so an attempt that breaks off is taken up again. */
  async function eraseSome(pair: Pair): Promise<void> {
    const outcome = await conversations.eraseSome(pair);
    if (outcome === 'more') return;
    notifier.confirm(pair.reversed);
    await lists.drop(pair.reversed, outcome === 'removed' ? undefined : ['blocking', 'blockedBy']);
    if (outcome === 'done') await lists.follow(pair, await conversations.state(pair));
    bus.push([pair.them], 'chat:changed', { with: pair.me });
    await lists.drop(pair);
  }

  bus.serve('chat:erase', async ({ user }) => {
    for (const end = performance.now() + ERASE_BUDGET_MS; performance.now() < end;) {
      const pairs = (await lists.partners(user, ERASE_AT_ONCE)).map((them) => new Pair(user, them));
      if (pairs.length === 0) {
        await lists.erase(user);
        return { done: true };
      }
      await Promise.all(pairs.map((pair) => turns.run(pair.id, () => eraseSome(pair))));
    }
    return { done: false };
  });

  // A cursor names the next conversation, and the first `seq` still to come in it.
  bus.serve('chat:export', async ({ cursor }, { caller: { user } }) => {
    const files: ExportFile[] = [];
    if (cursor === undefined) {
      const [blocked, requestsPaused] = await Promise.all([lists.blocked(user, 'blocking'), lists.isPaused(user)]);
      files.push({ path: 'chats/settings.json', json: { blocked, requestsPaused } });
    }
    const [start = '', startSeq = '1'] = cursor?.split(':') ?? [];
    const partners = await lists.partners(user, EXPORT_PAGE_PARTNERS + 1, start);
    const pairs = partners.map((them) => new Pair(user, them));
    const [people, states] = await Promise.all([
      peopleOf(bus, partners),
      Promise.all(pairs.map((pair) => conversations.state(pair))),
    ]);

    async function fileOf(pair: Pair, { mine, theirs }: State, first: number, last: number): Promise<ExportFile> {
      const messages = (await conversations.messages(pair, first, last)).map((json): unknown => JSON.parse(json));
      const name = theirs.blocks ? undefined : people.get(pair.them)?.name;
      const json = { with: pair.them, name, muted: mine.muted, messages };
      return { path: `chats/${pair.them}/${first}-${last}.json`, json };
    }

    const reading: Promise<ExportFile>[] = [];
    let room = EXPORT_PAGE_MESSAGES;
    let next: string | undefined;
    for (const [index, pair] of pairs.entries()) {
      const state = states[index]!;
      const first = pair.them === start ? Number(startSeq) : 1;
      const full = index === EXPORT_PAGE_PARTNERS || room <= 0;
      const last = full ? first - 1 : Math.min(state.seq, first + EXPORT_PAGE_MESSAGES - 1);
      if (last >= first) reading.push(fileOf(pair, state, first, last));
      room -= last - first + 1;
      if (full || last < state.seq) {
        next = `${pair.them}:${last + 1}`;
        break;
      }
    }
    return { files: [...files, ...(await Promise.all(reading))], cursor: next };
  });
}
