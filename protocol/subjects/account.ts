import * as z from 'zod';
import { HANDLE_MAX_CODE_POINTS, PASSWORD_MAX_CODE_POINTS, PASSWORD_MIN_CODE_POINTS } from '../account-limits.ts';
import { refusals } from '../errors.ts';
import { line, name, nothing, text } from '../fields.ts';
import { event, type Quota } from '../spec.ts';
import { entered, entering, invite, switching, typedCode } from './session.ts';
import { exportFile, USER_DATA_ROLES } from './user-data.ts';

export const accountRefusals = refusals({
  bad_handle: ['invalid', 'handle: Expected something visible.'],
  short_password: ['invalid', `password: Expected at least ${PASSWORD_MIN_CODE_POINTS} characters.`],
  handle_taken: ['conflict', 'That handle is taken.'],
  already_account: ['conflict', 'The caller has an account already.'],
  account_needed: ['forbidden', 'This needs an account, and the caller is a guest.'],
  bad_sign_in: ['unauthorized', 'The handle or the password is wrong.'],
  bad_recovery: ['unauthorized', 'The handle or the recovery code is wrong.'],
  wrong_password: ['forbidden', 'The present password is wrong.'],
  too_many_guesses: ['rate_limited', 'Too many wrong passwords. Wait, or use the recovery code.'],
});

const handle = line(HANDLE_MAX_CODE_POINTS);
const password = text(PASSWORD_MAX_CODE_POINTS);
/** Shown once: only its hash is kept. */
const recoveryCode = z.string();

/** Each of these checks the present password, so it bounds the guesses of someone who finds a device signed in. */
const passwordChecks: Quota = { per: 'user', count: 10, seconds: 900, in: 'live' };

export const accountEvents = {
  'account:create': event({
    summary: 'Makes an account. A calling guest becomes it, and keeps their id, data and token.',
    role: 'session',
    anonymous: true,
    input: entering.extend({ handle, password, name, invite }),
    reply: entered.partial({ token: true }).extend({ recoveryCode }),
    quota: { per: 'address', count: 300, seconds: 3600, in: 'live' },
    http: { method: 'post', path: '/api/accounts', status: 201, cookie: 'set', identify: true },
  }),
  'session:create': event({
    summary: 'Signs in.',
    role: 'session',
    anonymous: true,
    input: switching.extend({ handle, password, network: z.string().optional() }),
    reply: entered,
    quota: { per: 'address', count: 300, seconds: 900, in: 'live' },
    http: { method: 'post', path: '/api/sessions', status: 201, cookie: 'set', identify: true, network: true },
  }),
  'account:recover': event({
    summary: 'Spends the recovery code to set a new password, ends every session, and signs in.',
    role: 'session',
    anonymous: true,
    input: switching.extend({ handle, code: typedCode, password }),
    reply: entered.extend({ recoveryCode }),
    quota: { per: 'address', count: 30, seconds: 900, in: 'live' },
    http: { method: 'post', path: '/api/sessions/recovery', status: 201, cookie: 'set', identify: true },
  }),
  'password:change': event({
    summary: 'Changes the password, and ends every other session.',
    role: 'session',
    input: z.object({ password, newPassword: password }),
    reply: nothing,
    quota: passwordChecks,
    http: { method: 'put', path: '/api/me/password', status: 204 },
  }),
  'recovery:replace': event({
    summary: 'Makes a new recovery code. The old one stops working.',
    role: 'session',
    input: z.object({ password }),
    reply: z.object({ recoveryCode }),
    quota: passwordChecks,
    http: { method: 'post', path: '/api/me/recovery-code', status: 201 },
  }),
  'me:export': event({
    summary: 'Gives all that is held on the caller, as one zip file.',
    role: 'session',
    input: nothing,
    reply: z.object({ files: z.array(exportFile) }),
    quota: { per: 'user', count: 5, seconds: 3600, in: 'live' },
    http: {
      method: 'get',
      path: '/api/me/export',
      archive: { fileName: 'proximity-export.zip', more: USER_DATA_ROLES.map((role) => `${role}:export`) },
    },
  }),
  'me:delete': event({
    summary:
      'Ends every session and hides the profile. What the caller wrote is then erased, whatever fails meanwhile.',
    role: 'session',
    input: nothing,
    reply: nothing,
    http: { method: 'delete', path: '/api/me', status: 204, cookie: 'clear' },
  }),
};
