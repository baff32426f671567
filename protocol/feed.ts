import { z } from 'zod';

/** Where a user's feed points. Of two, the higher `order` holds. Without an anchor the feed ends. */
export const aim = z.object({ anchor: z.string().optional(), order: z.number() });
export type Aim = z.infer<typeof aim>;

/** A feed's whole state as the JSON text of one push. The difference numbered `version + 1` applies to it. */
export const snapshot = z.object({ version: z.number(), json: z.string() });
export type Snapshot = z.infer<typeof snapshot>;

/** A difference with this number says that its sender has given the topic up, so followers must open it again. */
export const FEED_CLOSED = -1;

export function feedTopic(anchor: string, variant: string): string {
  return `${anchor}/${variant}`;
}
