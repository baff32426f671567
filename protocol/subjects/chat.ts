import * as z from 'zod';
import { refusals } from '../errors.ts';
import { id, nothing, text } from '../fields.ts';
import {
  CLIENT_ID_MAX_CODE_POINTS,
  HISTORY_DEFAULT_LIMIT,
  HISTORY_MAX_LIMIT,
  MAX_BLOCKS,
  MESSAGE_MAX_CODE_POINTS,
  REQUEST_TEXTS,
} from '../limits.ts';
import { event, type NoticeSpec, type PushSpec, type Quota } from '../spec.ts';
import { card, type Stamp } from '../stamp.ts';
import { media } from './media.ts';

const seq = z.int().min(0);

export const message = z.object({
  /** Counts 1, 2, 3 in each conversation, without holes. */
  seq,
  from: z.string(),
  to: z.string(),
  clientId: z.string(),
  text: z.string(),
  /** In milliseconds since 1970. */
  at: z.number(),
  media: media.optional(),
  /** The `seq` of the message that this one answers. */
  replyTo: seq.optional(),
  /** Its sender has deleted it, or their account. It keeps its place, with no text and no photo. */
  deleted: z.literal(true).optional(),
});
export type Message = z.infer<typeof message>;

const person = card.extend({ id: z.string() });

/** A conversation as one of its two people sees it. */
export const conversation = z.object({
  with: z.string(),
  /** Missing once they have deleted their account. */
  person: person.optional(),
  /** `sent` and `received` are requests that have not been accepted. `new` has nothing to show yet. */
  status: z.enum(['new', 'sent', 'received', 'accepted']),
  /** While `new` or `sent`: how many more texts the caller may send before they are accepted. */
  textsLeft: z.number().optional(),
  last: message.optional(),
  /** The caller has read up to here. */
  read: seq,
  unread: z.number(),
  muted: z.boolean(),
  /** The caller has deleted the conversation up to here, so history starts after it. */
  cleared: seq,
  /** How far the other person's devices have received and read. Both stay 0 until they accept. */
  theirDelivered: seq,
  theirRead: seq,
});
export type Conversation = z.infer<typeof conversation>;

export const chatRefusals = refusals({
  no_such_person: ['not_found', 'There is no such person.'],
  no_such_message: ['not_found', 'There is no such message.'],
  no_such_conversation: ['not_found', 'There is no conversation with this person yet.'],
  no_such_request: ['not_found', 'There is no request from this person.'],
  yourself: ['invalid', 'That is your own id.'],
  you_blocked: ['forbidden', 'You have blocked this person. Unblock them first.'],
  awaiting_consent: ['forbidden', `Until they accept, you can send ${REQUEST_TEXTS} texts and no photo.`],
  requests_paused: ['forbidden', 'This person is not taking new requests just now.'],
  not_your_message: ['forbidden', 'Only its sender can delete a message.'],
  too_many_blocks: ['too_large', `You can block up to ${MAX_BLOCKS} people.`],
});

/** The same for both people. */
export function conversationId(a: string, b: string): string {
  return a < b ? `${a}:${b}` : `${b}:${a}`;
}

const other = z.object({ with: id });
const byConversation = (input: { with: string }, caller?: Stamp): string => conversationId(input.with, caller!.user);
const byBlocked = (input: { id: string }, caller?: Stamp): string => conversationId(input.id, caller!.user);
const page = z.object({ cursor: z.string().max(100).optional() });
const signals: Quota = { per: 'user', count: 1200, seconds: 60, in: 'memory' };

/** A page of history can be megabytes, so it is counted by its size as well. */
export const HISTORY_KILOBYTES: Quota = { per: 'user', count: 16 * 1024, seconds: 10, in: 'memory' };

export const chatEvents = {
  'chat:send': event({
    summary: 'Stores a message, and answers once it is on disk. The same `clientId` again gives the first result.',
    role: 'chat',
    input: z
      .object({
        to: id,
        clientId: text(CLIENT_ID_MAX_CODE_POINTS),
        text: text(MESSAGE_MAX_CODE_POINTS).default(''),
        mediaId: id.optional(),
        replyTo: seq.min(1).optional(),
      })
      .refine((input) => input.mediaId !== undefined || input.text.trim() !== '', 'Expected a text or a photo'),
    reply: z.object({ message }),
    key: (input, caller) => conversationId(input.to, caller!.user),
    quota: { per: 'user', count: 600, seconds: 60, in: 'memory' },
    socket: { waitMs: 11 },
  }),
  'chat:history': event({
    summary: 'Messages by rising `seq`: the first after `after`, the last before `before`, or else the latest.',
    role: 'chat',
    input: other.extend({
      after: seq.optional(),
      before: seq.optional(),
      limit: z.int().min(1).max(HISTORY_MAX_LIMIT).default(HISTORY_DEFAULT_LIMIT),
    }),
    reply: z.object({ messages: z.array(message) }),
    key: byConversation,
    socket: {},
  }),
  'chat:conversation': event({
    summary: 'Describes the conversation with someone, begun or not.',
    role: 'chat',
    input: other,
    reply: z.object({ conversation }),
    key: byConversation,
    socket: {},
  }),
  'chat:inbox': event({
    summary: 'A page of conversations, the latest first, with how many requests wait and whether they are paused.',
    role: 'chat',
    input: page.extend({ folder: z.enum(['chats', 'requests']).default('chats') }),
    reply: z.object({
      conversations: z.array(conversation),
      cursor: z.string().optional(),
      requests: z.number(),
      paused: z.boolean(),
    }),
    socket: {},
  }),
  'chat:accept': event({
    summary: 'Accepts a request. Replying accepts it too.',
    role: 'chat',
    input: other,
    reply: nothing,
    key: byConversation,
    socket: {},
  }),
  'chat:clear': event({
    summary: 'Deletes a conversation for the caller alone. For a request that declines it, and its sender is not told.',
    role: 'chat',
    input: other,
    reply: nothing,
    key: byConversation,
    socket: {},
  }),
  'chat:declineAll': event({
    summary: 'Declines the waiting requests. Repeat it while any are `left`.',
    role: 'chat',
    input: nothing,
    reply: z.object({ left: z.number() }),
    socket: {},
  }),
  'chat:pause': event({
    summary: 'Refuses new requests, or takes them again.',
    role: 'chat',
    input: z.object({ paused: z.boolean() }),
    reply: nothing,
    socket: {},
  }),
  'chat:mute': event({
    summary: "Turns a conversation's notifications off or on.",
    role: 'chat',
    input: other.extend({ muted: z.boolean() }),
    reply: nothing,
    key: byConversation,
    socket: {},
  }),
  'chat:mark': event({
    summary:
      'Says that messages up to `seq` have reached this device. `seen` adds that a visible page has announced them, ' +
      'so no notification is needed, and `read` that the user has read them.',
    role: 'chat',
    input: other.extend({ seq, as: z.enum(['delivered', 'seen', 'read']) }),
    reply: nothing,
    key: byConversation,
    quota: signals,
    socket: { waitMs: 100 },
  }),
  'chat:typing': event({
    summary: 'Shows the caller as typing for a few seconds, in an accepted conversation.',
    role: 'chat',
    input: other,
    reply: nothing,
    key: byConversation,
    quota: signals,
    socket: { waitMs: 100 },
  }),
  'chat:delete': event({
    summary: "Deletes one of the caller's own messages for both people.",
    role: 'chat',
    input: other.extend({ seq }),
    reply: nothing,
    key: byConversation,
    socket: {},
  }),
  'user:block': event({
    summary: 'From now on neither sees nor messages the other.',
    role: 'chat',
    input: z.object({ id }),
    reply: nothing,
    key: byBlocked,
    socket: {},
  }),
  'user:unblock': event({
    summary: "Lifts the caller's block, which leaves the conversation as it was before.",
    role: 'chat',
    input: z.object({ id }),
    reply: nothing,
    key: byBlocked,
    socket: {},
  }),
  'user:blocked': event({
    summary: 'A page of those whom the caller has blocked, the latest first.',
    role: 'chat',
    input: page,
    reply: z.object({ people: z.array(person), cursor: z.string().optional() }),
    socket: {},
  }),
  'chat:relation': event({
    summary:
      'Whether the two have accepted each other. Where either has blocked the other, it is refused as a message is.',
    role: 'chat',
    input: other,
    reply: z.object({ accepted: z.boolean() }),
    key: byConversation,
  }),
  'chat:blocks': event({
    summary: 'Everyone whom a user has blocked or is blocked by.',
    role: 'chat',
    anonymous: true,
    input: z.object({ user: id }),
    reply: z.object({ users: z.array(z.string()) }),
    key: (input) => input.user,
  }),
};

export const chatPushes = {
  'chat:message': { summary: 'To both people. It may repeat; `seq` tells.', body: message },
  'chat:request': {
    summary: "Comes before the first `chat:message` of a stranger's request, with how many requests now wait.",
    body: other.extend({ requests: z.number() }),
  },
  'chat:changed': {
    summary: 'A conversation was accepted, muted, cleared, blocked or erased. Without `with`, read the inbox again.',
    body: z.object({ with: z.string().optional() }),
  },
  'chat:marked': {
    summary: 'How far `by`, who may be the user on another device, has received and read.',
    body: other.extend({ by: z.string(), delivered: seq, read: seq }),
  },
  'chat:typing': { summary: 'They are typing.', body: other },
  'chat:deleted': { summary: 'A message was deleted by its sender.', body: other.extend({ seq }) },
} satisfies Record<string, PushSpec>;

/** Held by whoever keeps a copy of users' blocks. */
export const BLOCKS_TOPIC = 'blocks';

export const chatNotices = {
  'blocks:changed': {
    summary: 'On `BLOCKS_TOPIC`: a block between these two has begun or ended. `space` is where the blocker is.',
    body: z.object({ space: z.string(), users: z.array(z.string()) }),
  },
} satisfies Record<string, NoticeSpec>;
