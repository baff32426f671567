import type { Conversation, Message } from '../../../protocol/subjects/chat.ts';
import type { Unsent } from './outbox.ts';

/** Messages of one sender that are closer than this form a group. */
const GROUP_GAP_MS = 5 * 60_000;

export type Delivery = 'failed' | 'sending' | 'sent' | 'delivered' | 'read';

/** One bubble, and what stands above it. It has either `message` or `unsent`. */
export interface Row {
  /** Stays the same when an unsent message is acknowledged. */
  key: string;
  message?: Message;
  unsent?: Unsent;
  own: boolean;
  at: number;
  text: string;
  replyTo?: number;
  /** Of the user's own messages. */
  delivery?: Delivery;
  startsDay: boolean;
  startsUnread: boolean;
  startsGroup: boolean;
}

export function deliveryOf(message: Message, conversation: Conversation): Delivery | undefined {
  if (message.from === conversation.with || message.deleted) return undefined;
  if (message.seq <= conversation.theirRead) return 'read';
  return message.seq <= conversation.theirDelivered ? 'delivered' : 'sent';
}

/** Lays out stored messages, then unsent ones. `unreadFrom` is the `seq` above which the divider stands. */
export function timeline(
  conversation: Conversation | undefined,
  messages: Message[],
  unsent: Unsent[],
  unreadFrom?: number,
): Row[] {
  const stored = conversation
    ? messages.map((message) => {
        const own = message.from !== conversation.with;
        const key = own && !message.deleted ? `own:${message.clientId}` : `seq:${message.seq}`;
        return { key, own, source: message, message, delivery: deliveryOf(message, conversation) };
      })
    : [];
  const keys = new Set(stored.map(({ key }) => key));
  const waiting = unsent
    .map((message) => {
      const delivery: Delivery = message.failure ? 'failed' : 'sending';
      return { key: `own:${message.clientId}`, own: true, source: message, unsent: message, delivery };
    })
    .filter(({ key }) => !keys.has(key));

  const rows: Row[] = [];
  for (const { source, ...row } of [...stored, ...waiting]) {
    const previous = rows.at(-1);
    // A refused message stays at the end while time moves on, and must not bring its day back.
    const at = 'unsent' in row ? Math.max(source.at, previous?.at ?? 0) : source.at;
    const startsDay = !previous || new Date(previous.at).toDateString() !== new Date(at).toDateString();
    const startsUnread = 'seq' in source && source.seq === unreadFrom;
    const startsGroup = startsDay || startsUnread || previous.own !== row.own || at - previous.at > GROUP_GAP_MS;
    rows.push({ ...row, at, text: source.text, replyTo: source.replyTo, startsDay, startsUnread, startsGroup });
  }
  return rows;
}
