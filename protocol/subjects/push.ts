import * as z from 'zod';
import { refusals } from '../errors.ts';
import { nothing, text } from '../fields.ts';
import { event, type Quota } from '../spec.ts';

const PUSH_ENDPOINT_MAX_LENGTH = 2048;

/** What a device is told while no visible page is there to show it. */
export const notification = z.discriminatedUnion('kind', [
  /** `text` is the start of the message, and empty for a photo alone. */
  z.object({ kind: z.literal('message'), from: z.string(), name: z.string(), text: z.string(), photo: z.boolean() }),
  /** Stands for every waiting request, and so names nobody. */
  z.object({ kind: z.literal('requests') }),
]);
export type Notification = z.infer<typeof notification>;

/** Unpadded base64url of this many bytes. Some browsers add the padding. */
function bytes(count: number): z.ZodString {
  return z
    .string()
    .regex(new RegExp(`^[\\w-]{${Math.ceil((count * 4) / 3)}}={0,2}$`), `Expected ${count} bytes in base64url`);
}

/** What a browser's `PushSubscription.toJSON()` gives. */
export const subscription = z.object({
  endpoint: text(PUSH_ENDPOINT_MAX_LENGTH),
  keys: z.object({ p256dh: bytes(65), auth: bytes(16) }),
});
export type Subscription = z.infer<typeof subscription>;

export const pushRefusals = refusals({
  unknown_push_service: ['invalid', "The endpoint is not a known push service's HTTPS address."],
  bad_push_key: ['invalid', 'keys.p256dh is not a P-256 public key.'],
});

const changes: Quota = { per: 'user', count: 60, seconds: 60, in: 'memory' };

export const pushEvents = {
  'push:key': event({
    summary: "The server's public VAPID key in base64url, which a browser needs in order to subscribe.",
    role: 'push',
    input: nothing,
    reply: z.object({ key: z.string() }),
    socket: {},
  }),
  'push:subscribe': event({
    summary: "Sends the caller's notifications to a browser while this session lasts, in place of its earlier one.",
    role: 'push',
    input: subscription,
    reply: nothing,
    quota: changes,
    socket: {},
  }),
  'push:unsubscribe': event({
    summary: "Forgets this session's subscription, if it has one.",
    role: 'push',
    input: nothing,
    reply: nothing,
    quota: changes,
    socket: {},
  }),
  'push:notify': event({
    summary: "Sends notifications to their users' subscribed devices. It answers before they are delivered.",
    role: 'push',
    anonymous: true,
    input: z.object({ notifications: z.array(z.object({ user: z.string(), notification })) }),
    reply: nothing,
  }),
};
