import { z } from 'zod';
import { refusals } from '../errors.ts';
import { id, name, nothing } from '../fields.ts';
import { event, type NoticeSpec } from '../spec.ts';
import { card, stamp } from '../stamp.ts';

/** Users as they see themselves. */
export const user = card.extend({ id: z.string(), guest: z.boolean(), space: z.string() });
export type User = z.infer<typeof user>;

export const sessionRefusals = refusals({
  bad_invite: ['not_found', 'There is no such invite.'],
});

export const sessionEvents = {
  'guest:create': event({
    summary: 'Enters as a guest.',
    role: 'session',
    anonymous: true,
    input: z.object({ name, invite: z.string().max(200).optional() }),
    reply: z.object({ token: z.string(), user }),
    quota: { per: 'address', count: 300, seconds: 3600, in: 'live' },
    http: { method: 'post', path: '/api/guests', status: 201, cookie: 'set' },
  }),
  'me:get': event({
    summary: 'Tells who the caller is.',
    role: 'session',
    input: nothing,
    reply: z.object({ user }),
    http: { method: 'get', path: '/api/me', cookie: 'renew' },
  }),
  'session:end': event({
    summary: "Signs out, and closes that session's sockets.",
    role: 'session',
    input: nothing,
    reply: nothing,
    http: { method: 'delete', path: '/api/sessions/current', status: 204, cookie: 'clear' },
  }),
  'session:check': event({
    summary: "Exchanges a token's hash for a stamp, and renews the session.",
    role: 'session',
    anonymous: true,
    input: z.object({ user: id, tokenHash: z.string() }),
    reply: z.object({ stamp }),
    key: (input) => input.user,
  }),
  'user:cards': event({
    summary: 'The cards of those of these users who exist.',
    role: 'session',
    anonymous: true,
    input: z.object({ users: z.array(id) }),
    reply: z.object({ cards: z.array(card.extend({ id: z.string() })) }),
  }),
  'guest:simulate': event({
    summary: 'Makes a member of the demo crowd, or finds the one made earlier under that number.',
    role: 'session',
    anonymous: true,
    input: z.object({ number: z.number(), name }),
    reply: z.object({ stamp }),
  }),
};

/** Every gateway holds it, so that it also hears of a session whose socket is only just opening. */
export const SESSIONS_TOPIC = 'sessions';

export const sessionNotices = {
  'session:changed': {
    summary: "On `SESSIONS_TOPIC`: a user's session has ended or their stamp has changed, so gateways check again.",
    body: z.object({ user: z.string() }),
  },
} satisfies Record<string, NoticeSpec>;
