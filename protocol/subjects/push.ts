import { z } from 'zod';
import { refusals } from '../errors.ts';
import { nothing } from '../fields.ts';
import { event } from '../spec.ts';

/** What a device is told while no visible page is there to show it. */
export const notification = z.discriminatedUnion('kind', [
  /** `text` is the start of the message, and empty for a photo alone. */
  z.object({ kind: z.literal('message'), from: z.string(), name: z.string(), text: z.string(), photo: z.boolean() }),
  /** Stands for every waiting request, and so names nobody. */
  z.object({ kind: z.literal('requests') }),
]);
export type Notification = z.infer<typeof notification>;

export const pushRefusals = refusals({});

export const pushEvents = {
  'push:notify': event({
    summary: "Sends notifications to their users' subscribed devices. It answers before they are delivered.",
    role: 'push',
    anonymous: true,
    input: z.object({ notifications: z.array(z.object({ user: z.string(), notification })) }),
    reply: nothing,
  }),
};
