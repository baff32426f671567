import * as z from 'zod';

/** Where a user's feed points. Of two, the higher `order` holds. Without an anchor the feed ends. */
export const aim = z.object({ anchor: z.string().optional(), order: z.number() });
export type Aim = z.infer<typeof aim>;

/** One version of one topic. */
export const feedState = z.object({ topic: z.string(), version: z.number() });
export type FeedState = z.infer<typeof feedState>;

/** Asks for a snapshot. `from` is what its one receiver holds now, so that a shorter push may do. */
export const opening = z.object({ topic: z.string(), from: feedState.optional() });

/**
 * The push that brings a follower to `version`, which the difference numbered `version + 1` applies to. It is the whole
 * state, or with `relative` only what differs from `from`.
 */
export const snapshot = z.object({ version: z.number(), relative: z.boolean(), push: z.unknown() });

export interface Snapshot {
  version: number;
  relative: boolean;
  pushJson: string;
}

/** A snapshot's JSON is made and taken apart without parsing the push. */
export function joinSnapshot({ version, relative, pushJson }: Snapshot): string {
  return `{"version":${version},"relative":${relative},"push":${pushJson}}`;
}

export function splitSnapshot(json: string): Snapshot {
  const [head, version, relative] = /^\{"version":(\d+),"relative":(\w+),"push":/.exec(json)!;
  return { version: Number(version), relative: relative === 'true', pushJson: json.slice(head.length, -1) };
}

/** A difference with this number says that its sender has given the topic up, so followers must open it again. */
export const FEED_CLOSED = -1;

export function feedTopic(anchor: string, variant: string): string {
  return `${anchor}/${variant}`;
}
