import type { Conversation, Message } from '../../../protocol/subjects/chat.ts';

/** What is left of a message that its sender has deleted. */
export function emptied({ media, replyTo, ...message }: Message): Message {
  return { ...message, text: '', deleted: true };
}

export function latestSeq({ last, cleared }: Conversation): number {
  return last?.seq ?? cleared;
}

/**
 * Folds newly learnt facts into a conversation. A reply can be older than a push that overtook it, so nothing that only
 * rises is lowered. Sending reads everything before it, on either side, so all after `read` is the other's.
 */
export function merged(known: Conversation, news: Partial<Conversation>): Conversation {
  const highest = (field: 'read' | 'cleared' | 'theirDelivered' | 'theirRead'): number =>
    Math.max(known[field], news[field] ?? 0);
  const cleared = highest('cleared');
  const newest =
    (news.last?.seq ?? 0) + (known.last?.deleted ? 0 : 1) > (known.last?.seq ?? 0) ? news.last : known.last;
  const last = newest && newest.seq > cleared ? newest : undefined;
  const read = Math.max(highest('read'), cleared, last && last.from !== known.with ? last.seq : 0);
  return {
    ...known,
    ...news,
    last,
    read,
    cleared,
    unread: Math.max(0, (last?.seq ?? 0) - read),
    theirDelivered: highest('theirDelivered'),
    theirRead: Math.max(highest('theirRead'), last?.from === known.with ? last.seq : 0),
  };
}
