import * as z from 'zod';
import { aim } from '../feed.ts';
import { nothing } from '../fields.ts';
import type { NoticeSpec, PushSpec } from '../spec.ts';

export const systemPushes = {
  resync: { summary: 'A push may have been missed. Read again what you show.', body: nothing },
  problem: {
    summary: 'A request was refused, and had no acknowledgement to say so in.',
    body: z.object({ error: z.object({ code: z.string(), reason: z.string(), message: z.string() }) }),
  },
} satisfies Record<string, PushSpec>;

export const systemNotices = {
  'feed:aim': {
    summary: "On a user's topic: moves or ends the feed that their connections follow under `push`.",
    body: aim.extend({ user: z.string(), push: z.string() }),
  },
} satisfies Record<string, NoticeSpec>;
