import * as z from 'zod';

/** Where everyone is who has not entered a space of their own. */
export const OPEN_SPACE = 'open';

/** Where the guests are who entered with the operator's load-test token. No rate or quota applies to them. */
export const LOAD_TEST_SPACE = 'load-test';

/** The part of a profile that lists show. Everything in it is public. */
export const card = z.object({
  name: z.string(),
  /** The URL of a square photo. */
  avatar: z.string().optional(),
  /** Set on the people of the demo crowd. */
  simulated: z.literal(true).optional(),
});
export type Card = z.infer<typeof card>;

/** Who is calling. The session service issues it, and the gateway puts it on every event of that session. */
export const stamp = z.object({
  user: z.string(),
  session: z.string(),
  guest: z.boolean(),
  space: z.string(),
  role: z.enum(['member', 'moderator', 'administrator']),
  /** Rises whenever `card` changes, so that a copy of it never goes back in time. */
  profileVersion: z.number(),
  card,
});
export type Stamp = z.infer<typeof stamp>;

/** Every gateway that holds one of a user's connections listens on this topic. */
export function userTopic(user: string): string {
  return `u:${user}`;
}
