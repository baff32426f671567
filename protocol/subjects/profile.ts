import * as z from 'zod';
import {
  BIO_MAX_CODE_POINTS,
  INTEREST_MAX_CODE_POINTS,
  MAX_INTERESTS,
  WORK_MAX_CODE_POINTS,
} from '../account-limits.ts';
import { id, line, name, nothing, text } from '../fields.ts';
import { event } from '../spec.ts';
import { card } from '../stamp.ts';

/** All that others ever learn of someone. */
export const profile = card.extend({
  id: z.string(),
  work: z.string(),
  bio: z.string(),
  interests: z.array(z.string()),
});
export type Profile = z.infer<typeof profile>;

/** Users as they see themselves. */
export const user = profile.extend({ guest: z.boolean(), space: z.string(), handle: z.string().optional() });
export type User = z.infer<typeof user>;

/** Keeps line breaks, with at most one empty line in a row. */
function tidyParagraphs(value: string): string {
  return value
    .toWellFormed()
    .replace(/\r\n?|[\p{Zl}\p{Zp}]/gu, '\n')
    .replace(/(?!\n)\p{Cc}/gu, ' ')
    .replace(/\n{3,}/g, '\n\n');
}

function withoutRepeats(interests: string[]): string[] {
  const keys = interests.map((interest) => interest.normalize('NFKC').toLowerCase());
  return interests.filter((interest, index) => interest !== '' && keys.indexOf(keys[index]!) === index);
}

const interests = z
  .array(line(INTEREST_MAX_CODE_POINTS))
  .refine((all) => all.length <= MAX_INTERESTS, {
    error: `Expected at most ${MAX_INTERESTS} interests`,
    params: { tooLong: true },
    abort: true,
  })
  .overwrite(withoutRepeats);

export const profileEvents = {
  'me:get': event({
    summary: 'Tells who the caller is.',
    role: 'session',
    input: nothing,
    reply: z.object({ user }),
    http: { method: 'get', path: '/api/me', cookie: 'renew' },
  }),
  'me:update': event({
    summary: "Changes the given fields of the caller's profile. `photo` is the id of an upload, or null for none.",
    role: 'session',
    input: z
      .object({
        name,
        photo: id.nullable(),
        work: line(WORK_MAX_CODE_POINTS),
        bio: text(BIO_MAX_CODE_POINTS, z.string().overwrite(tidyParagraphs).trim()),
        interests,
      })
      .partial(),
    reply: z.object({ user }),
    quota: { per: 'user', count: 60, seconds: 3600, in: 'live' },
    http: { method: 'patch', path: '/api/me' },
  }),
  'profile:get': event({
    summary: "Someone's public profile. Where either has blocked the other, it is refused as a message is.",
    role: 'session',
    input: z.object({ id }),
    reply: z.object({ profile }),
    quota: { per: 'user', count: 120, seconds: 60, in: 'memory' },
    socket: {},
  }),
  'user:cards': event({
    summary: 'The cards of those of these users who exist. With `space`, only those who are in it.',
    role: 'session',
    anonymous: true,
    input: z.object({ users: z.array(id), space: z.string().optional() }),
    reply: z.object({ cards: z.array(card.extend({ id: z.string() })) }),
  }),
};
