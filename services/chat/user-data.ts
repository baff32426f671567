import type { ExportFile } from '../../protocol/subjects/user-data.ts';
import { Pair } from './conversation.ts';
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
    const people = await peopleOf(bus, partners);
    let room = EXPORT_PAGE_MESSAGES;
    for (const [index, them] of partners.entries()) {
      const first = them === start ? Number(startSeq) : 1;
      if (index === EXPORT_PAGE_PARTNERS || room <= 0) return { files, cursor: `${them}:${first}` };
      const pair = new Pair(user, them);
      const { seq, mine, theirs } = await conversations.state(pair);
      const last = Math.min(seq, first + EXPORT_PAGE_MESSAGES - 1);
      const messages = (await conversations.messages(pair, first, last)).map((json): unknown => JSON.parse(json));
      if (messages.length === 0) continue;
      room -= messages.length;
      const name = theirs.blocks ? undefined : people.get(them)?.name;
      files.push({
        path: `chats/${them}/${first}-${last}.json`,
        json: { with: them, name, muted: mine.muted, messages },
      });
      if (last < seq) return { files, cursor: `${them}:${last + 1}` };
    }
    return { files };
  });
}
