import { MAX_BLOCKS } from '../../protocol/limits.ts';
import { BLOCKS_TOPIC, chatRefusals } from '../../protocol/subjects/chat.ts';
import { assertUnblocked, Pair, type State } from './conversation.ts';
import { announceChange, peopleOf, type Parts } from './parts.ts';

const BLOCKED_PAGE_SIZE = 50;
const DECLINE_ALL_BATCH = 500;

/** Who may reach whom: accepting, declining, muting and blocking. */
export function serveConsent(parts: Parts): void {
  const { bus, conversations, lists, notifier, turns } = parts;

  /** `apply` commits a change to the conversation. What follows it can be repeated, should the caller try again. */
  function change(pair: Pair, apply: (state: State) => Promise<void>): Promise<State> {
    return turns.run(pair.id, async () => {
      await apply(await conversations.state(pair));
      const [state] = await Promise.all([conversations.state(pair), conversations.expireHints(pair)]);
      await lists.follow(pair, state);
      return state;
    });
  }

  async function clear(pair: Pair, { seq, accepted, theirs }: State): Promise<void> {
    if (!accepted && theirs.opened) await conversations.answer(pair, 'declined');
    await conversations.raise(pair, 'cleared', seq);
    notifier.confirm(pair);
  }

  bus.serve('chat:accept', async ({ with: them }, { caller }) => {
    const pair = new Pair(caller.user, them);
    await change(pair, async (state) => {
      assertUnblocked(state);
      if (!state.accepted && !state.theirs.opened) throw chatRefusals.no_such_request();
      await conversations.answer(pair, 'accepted');
    });
    announceChange(parts, pair);
    return {};
  });

  bus.serve('chat:clear', async ({ with: them }, { caller }) => {
    const pair = new Pair(caller.user, them);
    await change(pair, async (state) => {
      assertUnblocked(state);
      await clear(pair, state);
    });
    bus.push([caller.user], 'chat:changed', { with: them });
    return {};
  });

  bus.serve('chat:declineAll', async (_, { caller: { user } }) => {
    const { ids } = await lists.page(user, 'requests', DECLINE_ALL_BATCH);
    const decline = (pair: Pair): Promise<State> =>
      change(pair, (state) => (state.accepted ? Promise.resolve() : clear(pair, state)));
    await Promise.all(ids.map((them) => decline(new Pair(user, them))));
    bus.push([user], 'chat:changed', {});
    return { left: await lists.count(user, 'requests') };
  });

  bus.serve('chat:pause', async ({ paused }, { caller, issuedAt }) => {
    await lists.pause(caller.user, paused, issuedAt);
    bus.push([caller.user], 'chat:changed', {});
    return {};
  });

  bus.serve('chat:mute', async ({ with: them, muted }, { caller, issuedAt }) => {
    const pair = new Pair(caller.user, them);
    await change(pair, async (state) => {
      assertUnblocked(state);
      if (state.seq === 0) throw chatRefusals.no_such_conversation();
      await conversations.turn(pair, 'muted', muted, issuedAt);
    });
    if (muted) notifier.confirm(pair);
    bus.push([caller.user], 'chat:changed', { with: them });
    return {};
  });

  /** Takes a block off the lists unless it stands, which a later request may have decided. Says whether it did. */
  async function settleBlock(pair: Pair): Promise<boolean> {
    return !(await conversations.state(pair)).mine.blocks && lists.forgetBlock(pair);
  }

  function announceBlock(pair: Pair, space: string, { seq }: State): void {
    bus.notify([BLOCKS_TOPIC], 'blocks:changed', { space, users: [pair.me, pair.them] });
    // Someone who has never been written to hears nothing of it.
    if (seq > 0) announceChange(parts, pair);
    else bus.push([pair.me], 'chat:changed', { with: pair.them });
  }

  bus.serve('user:block', async ({ id }, { caller, issuedAt }) => {
    const pair = new Pair(caller.user, id);
    const state = await change(pair, async ({ mine }) => {
      const [people, blocks] = await Promise.all([
        peopleOf(bus, [id], caller.space),
        lists.count(caller.user, 'blocking'),
      ]);
      if (people.size === 0) throw chatRefusals.no_such_person();
      if (!mine.blocks && blocks >= MAX_BLOCKS) throw chatRefusals.too_many_blocks();
      await lists.noteBlock(pair, Math.floor(issuedAt / 1000));
      await conversations.turn(pair, 'blocks', true, issuedAt);
      await settleBlock(pair);
    });
    notifier.confirm(pair);
    notifier.confirm(pair.reversed);
    announceBlock(pair, caller.space, state);
    return {};
  });

  bus.serve('user:unblock', async ({ id }, { caller, issuedAt }) => {
    const pair = new Pair(caller.user, id);
    let lifted = false;
    const state = await change(pair, async ({ mine }) => {
      if (mine.blocks) await conversations.turn(pair, 'blocks', false, issuedAt);
      lifted = await settleBlock(pair);
    });
    if (lifted) announceBlock(pair, caller.space, state);
    return {};
  });

  bus.serve('user:blocked', async ({ cursor }, { caller }) => {
    const page = await lists.page(caller.user, 'blocking', BLOCKED_PAGE_SIZE, cursor);
    const people = await peopleOf(bus, page.ids);
    // Without photos: one of them may have blocked the caller too, and a name is enough to undo a block.
    const named = page.ids.flatMap((id) => people.get(id) ?? []).map(({ id, name }) => ({ id, name }));
    return { people: named, cursor: page.cursor };
  });

  bus.serve('chat:blocks', async ({ user }) => ({
    users: (await Promise.all([lists.blocked(user, 'blocking'), lists.blocked(user, 'blockedBy')])).flat(),
  }));
}
