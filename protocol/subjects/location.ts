import * as z from 'zod';
import { refusals } from '../errors.ts';
import { aim, opening, snapshot } from '../feed.ts';
import { cell, nothing } from '../fields.ts';
import { RADII_METERS } from '../limits.ts';
import { event, type NoticeSpec, type PushSpec, type Quota } from '../spec.ts';
import { card } from '../stamp.ts';

export const neighbour = card.extend({ id: z.string(), cell: z.string() });
export type Neighbour = z.infer<typeof neighbour>;

export const locationRefusals = refusals({
  no_cell: ['no_location', 'Who sees is seen: set your own cell first.'],
  hidden: ['no_location', 'Who sees is seen: you are hidden.'],
});

const moves: Quota = { per: 'user', count: 120, seconds: 60, in: 'memory' };

export const locationEvents = {
  'location:set': event({
    summary: 'Shows the caller in a cell. With `auto` it never un-hides, nor is it finer than the last deliberate one.',
    role: 'location',
    input: z.strictObject({ cell, auto: z.boolean().optional() }),
    /** `cell` is where the caller now stands, which another device or an earlier choice may have decided. */
    reply: z.object({ hidden: z.boolean(), cell: z.string().optional() }),
    mirror: 'demo',
    quota: moves,
    socket: { waitMs: 200, retain: { slot: 'location', replay: (input) => ({ ...input, auto: true }) } },
  }),
  'location:clear': event({
    summary: 'Hides the caller on all their devices, and ends their watches.',
    role: 'location',
    input: nothing,
    reply: nothing,
    socket: { retain: { slot: 'location', displaces: true } },
  }),
  'nearby:watch': event({
    summary: "Follows the people nearest to the caller's cell.",
    role: 'location',
    input: z.object({ radius: z.literal(RADII_METERS) }),
    reply: aim,
    quota: moves,
    socket: { waitMs: 20, feed: { push: 'nearby:update', variant: (input) => String(input.radius) } },
  }),
  'nearby:open': event({
    summary: 'Gives the whole of a view, and keeps it fresh for as long as its topic has an audience.',
    role: 'location',
    anonymous: true,
    input: opening,
    reply: snapshot,
    key: (input) => input.topic,
  }),
};

export const locationPushes = {
  'nearby:update': {
    summary: 'Empty the list on `reset`, delete `remove`, then put in `upsert`. `cell` is the new centre.',
    body: z.object({
      reset: z.literal(true).optional(),
      cell: z.string().optional(),
      upsert: z.array(neighbour).optional(),
      remove: z.array(z.string()).optional(),
    }),
    feed: { open: 'nearby:open', waitMs: 200, end: { reset: true } },
  },
  'location:choice': {
    summary: 'The user has hidden, come back or chosen another precision, on this device or another.',
    body: z.object({ hidden: z.boolean(), precision: z.number() }),
  },
} satisfies Record<string, PushSpec>;

export const locationNotices = {
  'location:changed': {
    summary: 'On the topics of the regions left and entered. Without `record` the person is gone.',
    body: z.object({ space: z.string(), user: z.string(), revision: z.number(), record: z.string().optional() }),
  },
} satisfies Record<string, NoticeSpec>;
