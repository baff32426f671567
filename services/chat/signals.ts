import { chatRefusals, type Message } from '../../protocol/subjects/chat.ts';
import { Pair } from './conversation.ts';
import { unblockedState, type Parts } from './parts.ts';

/** What is said about messages: that they are coming, have arrived, have been read, or are taken back. */
export function serveSignals(parts: Parts): void {
  const { bus, conversations, notifier, turns } = parts;

  bus.serve('chat:typing', async ({ with: them }, { caller }) => {
    const { accepted } = await unblockedState(parts, new Pair(caller.user, them));
    if (accepted) bus.push([them], 'chat:typing', { with: caller.user });
    return {};
  });

  bus.serve('chat:mark', async ({ with: them, seq, as }, { caller: { user } }) => {
    const pair = new Pair(user, them);
    const { accepted, mine, seq: last } = await unblockedState(parts, pair);
    if (as !== 'delivered') notifier.confirm(pair, seq);
    const reached = Math.min(seq, last);
    const read = as === 'read' ? Math.max(reached, mine.read) : mine.read;
    if (!(await conversations.raise(pair, as === 'read' ? 'read' : 'delivered', reached))) return {};
    const marks = { by: user, read, delivered: Math.max(reached, mine.delivered, read) };
    if (as === 'read') bus.push([user], 'chat:marked', { with: them, ...marks });
    // A stranger does not learn whether anyone is there.
    if (accepted) bus.push([them], 'chat:marked', { with: user, ...marks });
    return {};
  });

  bus.serve('chat:delete', ({ with: them, seq }, { caller }) => {
    const pair = new Pair(caller.user, them);
    return turns.run(pair.id, async () => {
      await unblockedState(parts, pair);
      const [json] = await conversations.messages(pair, seq, seq);
      if (json === undefined) throw chatRefusals.no_such_message();
      const message = JSON.parse(json) as Message;
      if (message.from !== caller.user) throw chatRefusals.not_your_message();
      // The photo goes first: once the message is emptied, a second attempt could no longer find it.
      if (message.media) {
        await bus.request('media:revoke', { id: message.media.id, to: them, use: message.clientId }, { caller });
      }
      await conversations.empty(pair, message);
      notifier.withdraw(pair, seq);
      bus.push([caller.user], 'chat:deleted', { with: them, seq });
      bus.push([them], 'chat:deleted', { with: caller.user, seq });
      return {};
    });
  });
}
