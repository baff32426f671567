import * as z from 'zod';

/** Where a user's feed points. Of two, the higher `order` holds. Without an anchor the feed ends. */
export const aim = z.object({ anchor: z.string().optional(), order: z.number() });
export type Aim = z.infer<typeof aim>;

/** A feed's whole state as one push. The difference numbered `version + 1` applies to it. */
export const snapshot = z.object({ version: z.number(), push: z.unknown() });

/** A snapshot's JSON, made and taken apart without parsing the push. */
export function joinSnapshot(version: number, pushJson: string): string {
  return `{"version":${version},"push":${pushJson}}`;
}

export function splitSnapshot(json: string): { version: number; pushJson: string } {
  const comma = json.indexOf(',');
  return {
    version: Number(json.slice('{"version":'.length, comma)),
    pushJson: json.slice(comma + ',"push":'.length, -1),
  };
}

/** A difference with this number says that its sender has given the topic up, so followers must open it again. */
export const FEED_CLOSED = -1;

export function feedTopic(anchor: string, variant: string): string {
  return `${anchor}/${variant}`;
}
