import * as z from 'zod';
import { DEVICE_LABEL_MAX_CODE_POINTS } from '../account-limits.ts';
import { refusals } from '../errors.ts';
import { id, line, name, nothing, text } from '../fields.ts';
import { event, type NoticeSpec } from '../spec.ts';
import { stamp } from '../stamp.ts';
import { user } from './profile.ts';

export const sessionRefusals = refusals({
  bad_invite: ['not_found', 'There is no such invite.'],
  bad_load_test_token: ['forbidden', "The load-test token is not this server's PROXIMITY_LOADTEST_TOKEN."],
  bad_device_code: ['not_found', 'That code is wrong, used or too old.'],
  no_such_device: ['not_found', 'There is no such session.'],
});

export const invite = z.string().max(200).optional();
/** A code as it was typed. Case, spaces and dashes do not count. */
export const typedCode = text(100);

/** `device` labels the new session in the user's list, such as "Firefox on Android". */
export const entering = z.object({ device: line(DEVICE_LABEL_MAX_CODE_POINTS).optional() });
/** With `replace`, success also signs the caller out of the session that they called with. */
export const switching = entering.extend({ replace: z.boolean().optional() });
export const entered = z.object({ token: z.string(), user });

/** A session as its user sees it. `usedAt` is right to within a day. */
export const device = z.object({
  id: z.string(),
  label: z.string(),
  current: z.boolean(),
  createdAt: z.number().optional(),
  usedAt: z.number(),
});
export type SignedInDevice = z.infer<typeof device>;

export const sessionEvents = {
  'guest:create': event({
    summary: 'Enters as a guest.',
    role: 'session',
    anonymous: true,
    input: entering.extend({ name, invite, loadTest: z.boolean().optional() }),
    reply: entered,
    quota: { per: 'address', count: 300, seconds: 3600, in: 'live' },
    http: { method: 'post', path: '/api/guests', status: 201, cookie: 'set', loadTest: true },
  }),
  'session:list': event({
    summary: "The caller's sessions: this one, then the latest used first.",
    role: 'session',
    input: nothing,
    reply: z.object({ devices: z.array(device) }),
    http: { method: 'get', path: '/api/sessions' },
  }),
  'session:end': event({
    summary: "Signs out, and closes that session's sockets. A guest left with no session is erased.",
    role: 'session',
    input: nothing,
    reply: nothing,
    http: { method: 'delete', path: '/api/sessions/current', status: 204, cookie: 'clear' },
  }),
  // After `session:end`, whose path it would match too.
  'session:revoke': event({
    summary: "Ends one of the caller's sessions.",
    role: 'session',
    input: z.object({ id }),
    reply: nothing,
    http: { method: 'delete', path: '/api/sessions/:id', status: 204 },
  }),
  'session:endAll': event({
    summary: 'Signs out everywhere. A guest is erased.',
    role: 'session',
    input: nothing,
    reply: nothing,
    http: { method: 'delete', path: '/api/me/sessions', status: 204, cookie: 'clear' },
  }),
  'deviceCode:create': event({
    summary: "Makes a code that signs one more device in as the caller. It dies with the caller's session.",
    role: 'session',
    input: nothing,
    reply: z.object({ code: z.string(), expiresInMs: z.number() }),
    quota: { per: 'user', count: 20, seconds: 900, in: 'live' },
    http: { method: 'post', path: '/api/me/device-code', status: 201 },
  }),
  'deviceCode:redeem': event({
    summary: 'Spends a device code, and signs in as whoever made it.',
    role: 'session',
    anonymous: true,
    input: switching.extend({ code: typedCode }),
    reply: entered,
    quota: { per: 'address', count: 60, seconds: 900, in: 'live' },
    http: { method: 'post', path: '/api/sessions/device-code', status: 201, cookie: 'set', identify: true },
  }),
  'session:check': event({
    summary: "Exchanges a token's hash for a stamp, and renews the session.",
    role: 'session',
    anonymous: true,
    input: z.object({ user: id, tokenHash: z.string() }),
    reply: z.object({ stamp }),
    key: (input) => input.user,
  }),
  'session:alive': event({
    summary: 'Whether a session still stands. Asking does not renew it.',
    role: 'session',
    anonymous: true,
    input: z.object({ user: id, tokenHash: z.string() }),
    reply: z.object({ alive: z.boolean() }),
    key: (input) => input.user,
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
    summary: "On `SESSIONS_TOPIC`: a user's sessions or their stamp have changed, so gateways check again.",
    body: z.object({ user: z.string() }),
  },
} satisfies Record<string, NoticeSpec>;
