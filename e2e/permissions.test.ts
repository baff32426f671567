import { createECDH } from 'node:crypto';
import sharp from 'sharp';
import { eventSpecs } from '../protocol/catalog.ts';
import { startStack } from './testing/index.ts';
import { enter } from './testing/person.ts';

const HANDLE = 'private-handle';
const SECRET_TEXT = 'private text';
const PASSWORD = 'a private password';

let stack, ann, friend, picture, annsPhoto, annsSession;
let handles = 0;

const none = () => ({});
const withAnn = (more?) => () => ({ with: ann.id, ...more });
const annsId = () => ({ id: ann.id });
const signIn = () => ({ handle: HANDLE, password: 'a wrong password', code: 'WRONG' });
const subscription = () => ({
  endpoint: 'https://push.invalid/one',
  keys: { p256dh: createECDH('prime256v1').generateKeys('base64url'), auth: 'a'.repeat(22) },
});

/**
 * Each event's input, aimed at Ann wherever it can be, and the outcome for a stranger, for someone whom she has
 * blocked, and for someone signed out.
 */
const OFFERED = {
  'guest:create': [() => ({ name: 'New' }), 'ok', 'ok', 'ok'],
  'account:create': [() => ({ name: 'New', handle: `new${handles++}`, password: PASSWORD }), 'ok', 'ok', 'ok'],
  'account:recover': [signIn, 'unauthorized', 'unauthorized', 'unauthorized'],
  'session:create': [signIn, 'unauthorized', 'unauthorized', 'unauthorized'],
  'session:list': [none, 'ok', 'ok', 'unauthorized'],
  'session:end': [none, 'ok', 'ok', 'unauthorized'],
  'session:endAll': [none, 'ok', 'ok', 'unauthorized'],
  'session:revoke': [() => ({ id: annsSession }), 'not_found', 'not_found', 'unauthorized'],
  'deviceCode:create': [none, 'ok', 'ok', 'unauthorized'],
  'deviceCode:redeem': [() => ({ code: 'AAAA-AAAA' }), 'not_found', 'not_found', 'not_found'],
  'password:change': [() => ({ password: PASSWORD, newPassword: PASSWORD }), 'forbidden', 'forbidden', 'unauthorized'],
  'recovery:replace': [() => ({ password: PASSWORD }), 'forbidden', 'forbidden', 'unauthorized'],
  'me:get': [none, 'ok', 'ok', 'unauthorized'],
  'me:update': [() => ({ id: ann.id, photo: annsPhoto.id }), 'not_found', 'not_found', 'unauthorized'],
  'me:export': [none, 'ok', 'ok', 'unauthorized'],
  'me:delete': [annsId, 'ok', 'ok', 'unauthorized'],
  'profile:get': [annsId, 'ok', 'not_found', 'unauthorized'],

  'location:set': [() => ({ cell: 'ezjmgt' }), 'ok', 'ok', 'unauthorized'],
  'location:clear': [none, 'ok', 'ok', 'unauthorized'],
  'nearby:watch': [() => ({ radius: 2000 }), 'no_location', 'no_location', 'unauthorized'],

  'chat:send': [() => ({ to: ann.id, clientId: 'x', text: 'Hi' }), 'ok', 'not_found', 'unauthorized'],
  'chat:history': [withAnn(), 'ok', 'not_found', 'unauthorized'],
  'chat:conversation': [withAnn(), 'ok', 'not_found', 'unauthorized'],
  'chat:inbox': [none, 'ok', 'ok', 'unauthorized'],
  'chat:accept': [withAnn(), 'not_found', 'not_found', 'unauthorized'],
  'chat:clear': [withAnn(), 'ok', 'not_found', 'unauthorized'],
  'chat:declineAll': [none, 'ok', 'ok', 'unauthorized'],
  'chat:pause': [() => ({ paused: true }), 'ok', 'ok', 'unauthorized'],
  'chat:mute': [withAnn({ muted: true }), 'not_found', 'not_found', 'unauthorized'],
  'chat:mark': [withAnn({ seq: 1, as: 'read' }), 'ok', 'not_found', 'unauthorized'],
  'chat:typing': [withAnn(), 'ok', 'not_found', 'unauthorized'],
  'chat:delete': [withAnn({ seq: 1 }), 'not_found', 'not_found', 'unauthorized'],
  'user:block': [annsId, 'ok', 'ok', 'unauthorized'],
  'user:unblock': [annsId, 'ok', 'ok', 'unauthorized'],
  'user:blocked': [none, 'ok', 'ok', 'unauthorized'],

  'media:upload': [() => picture, 'ok', 'ok', 'unauthorized'],
  'media:download': [() => annsPhoto.url, 'not_found', 'not_found', 'unauthorized'],

  'push:key': [none, 'ok', 'ok', 'unauthorized'],
  'push:subscribe': [subscription, 'invalid', 'invalid', 'unauthorized'],
  'push:unsubscribe': [none, 'ok', 'ok', 'unauthorized'],
};

/** Only other processes may send these. */
const INTERNAL = [
  ...['session:check', 'session:alive', 'guest:simulate', 'user:cards', 'nearby:open', 'chat:relation', 'chat:blocks'],
  ...['media:grant', 'media:revoke', 'media:avatar', 'media:keepAvatar', 'push:notify', 'bench:echo'],
  ...['location', 'chat', 'media', 'push'].flatMap((role) => [`${role}:erase`, `${role}:export`]),
];

const send = (from, to, more = {}) => from.must('chat:send', { to: to.id, clientId: 'first', text: 'Hi', ...more });

beforeAll(async () => {
  stack = await startStack();
  picture = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'teal' } })
    .png()
    .toBuffer();
  [ann, friend] = [await enter(stack.url, 'Ann'), await enter(stack.url, 'Friend')];
  await ann.http('POST', '/api/accounts', { name: 'Ann', handle: HANDLE, password: PASSWORD });
  annsSession = (await ann.http('GET', '/api/sessions')).devices[0].id;
  annsPhoto = await ann.http('POST', '/api/media', picture);
  await send(friend, ann);
  await send(ann, friend, { text: SECRET_TEXT, mediaId: annsPhoto.id });
});
afterAll(async () => {
  for (const person of [ann, friend]) person?.close();
  await stack.stop();
});

/** Gives the error's code or `ok`, and all that came back. */
async function attempt(caller, name, input) {
  const { http } = eventSpecs.get(name);
  if (!http) {
    const device = await caller.connectAgain().catch((refusal) => ({ refusal }));
    if (device.refusal) return [device.refusal.message, ''];
    const reply = await device.call(name, input);
    device.close();
    return [reply.error?.code ?? 'ok', JSON.stringify(reply)];
  }
  const route = typeof input === 'string' ? input : http.path.replace(/:(\w+)/g, (_, field) => input[field]);
  const response = await fetch(stack.url + route, {
    method: http.method.toUpperCase(),
    headers: { authorization: `Bearer ${caller.token}` },
    body: http.method === 'get' ? undefined : Buffer.isBuffer(input) ? input : JSON.stringify(input),
  });
  const text = await response.text();
  return [response.ok ? 'ok' : JSON.parse(text).error.code, text];
}

test('the table has every event', () => {
  const names = (offered) => [...eventSpecs].filter(([, spec]) => Boolean(spec.socket ?? spec.http) === offered);
  expect(Object.keys(OFFERED).sort()).toEqual(
    names(true)
      .map(([name]) => name)
      .sort(),
  );
  expect(INTERNAL.toSorted()).toEqual(
    names(false)
      .map(([name]) => name)
      .sort(),
  );
});

test.each(Object.entries(OFFERED))('%s', async (name, [input, ...expected]) => {
  const callers = await Promise.all(expected.map(() => enter(stack.url)));
  const [, blocked, signedOut] = callers;
  await send(blocked, ann);
  await send(ann, blocked);
  await ann.must('user:block', { id: blocked.id });
  await signedOut.http('DELETE', '/api/sessions/current');
  for (const caller of callers) caller.close();

  const results = await Promise.all(callers.map((caller) => attempt(caller, name, input())));
  expect(results.map(([outcome]) => outcome)).toEqual(expected);
  for (const secret of [HANDLE, SECRET_TEXT, friend.id, annsPhoto.id]) expect(results.join()).not.toContain(secret);
});

test.each(INTERNAL)('%s cannot be sent by a client', async (name) => {
  expect((await friend.call(name, { user: ann.id, with: ann.id })).error.reason).toBe('unknown_event');
});

test('none of it has touched what is Ann’s, nor lifted a block of hers', async () => {
  expect((await ann.http('GET', '/api/me')).user).toMatchObject({ name: 'Ann', handle: HANDLE });
  expect((await ann.must('chat:history', { with: friend.id })).messages[1].text).toBe(SECRET_TEXT);
  expect((await attempt(friend, 'media:download', annsPhoto.url))[0]).toBe('ok');
  expect([ann.received('chat:typing'), ann.received('chat:marked')]).toEqual([[], []]);
  // Three of them were guests who signed out or deleted themselves, and so have been erased.
  expect((await ann.must('user:blocked')).people).toHaveLength(Object.keys(OFFERED).length - 3);
});
