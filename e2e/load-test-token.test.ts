import { LOAD_TEST_USER_LIFETIME_MS } from '../protocol/limits.ts';
import { operatorSettings, readSettings } from '../runtime/settings.ts';
import { LoadTestToken } from '../gateway/load-test-token.ts';
import { isLimited, RateLimiter } from '../runtime/rate-limiter.ts';
import { setUpChat } from '../services/chat/service.ts';
import { setUpLocation } from '../services/location/service.ts';
import { LOAD_TESTERS_KEY } from '../services/session/load-testers.ts';
import { setUpSession } from '../services/session/service.ts';
import { connect, http } from './testing/person.ts';
import { startSystem } from './testing/system.ts';
import { waitFor } from './testing/wait-for.ts';

const TOKEN = 'the-operator-token-of-this-test-only';

let system;
const sockets = [];

beforeAll(async () => {
  system = await startSystem({
    services: { session: setUpSession, chat: setUpChat, location: setUpLocation },
    gateways: 1,
    env: { PROXIMITY_RATE_LIMITS: 'on', PROXIMITY_LOADTEST_TOKEN: TOKEN },
  });
});
afterEach(() => sockets.splice(0).forEach((socket) => socket.close()));
afterAll(() => system.stop());

const times = (count, act) => Promise.all(Array.from({ length: count }, (_, index) => act(index)));
const outcomes = (replies) => [...new Set(replies.map((reply) => reply.error?.reason ?? 'ok'))].sort();
const create = (token, address = '10.0.0.1', body = {}) =>
  http(system.urls[0], 'POST', '/api/guests', {
    body: { name: 'Guest', ...body },
    headers: { 'x-real-ip': address, ...(token !== undefined && { 'x-loadtest-token': token }) },
  });
async function enter(operatorToken?) {
  const { token, user } = await create(operatorToken);
  const person = await connect(system.urls[0], token, user.id);
  sockets.push(person);
  return person;
}
const send = (from, to, clientId, text = 'Hi') => from.call('chat:send', { to: to.id, clientId, text });

test('the token is unset by default, when none works, and a short one stops the start', async () => {
  const read = (value) => readSettings(operatorSettings, { PROXIMITY_LOADTEST_TOKEN: value }).PROXIMITY_LOADTEST_TOKEN;
  expect([read(undefined), read(' ')]).toEqual([undefined, undefined]);
  expect(() => read('x'.repeat(31))).toThrow('PROXIMITY_LOADTEST_TOKEN: must be 32');
  const unset = new LoadTestToken(undefined, new RateLimiter(system.settings, system.live.client));
  for (const given of ['', 'undefined', TOKEN]) {
    await expect(unset.isIn({ 'x-loadtest-token': given }, 'here')).rejects.toThrow('PROXIMITY_LOADTEST_TOKEN');
  }
});

test('only the token leads into the space', async () => {
  expect((await create(TOKEN)).user.space).toBe('load-test');
  expect((await create(undefined, undefined, { loadTest: true, space: 'load-test' })).user.space).toBe('open');
});

test('a wrong token is refused, and ten of them close that address to any token', async () => {
  const replies = await times(25, (index) => create(TOKEN.slice(0, index), '10.0.0.2'));
  expect(replies.filter(({ status }) => status === 403)).toHaveLength(10);
  expect(outcomes(replies)).toEqual(['bad_load_test_token', 'too_fast']);
  expect((await create(TOKEN, '10.0.0.2')).status).toBe(429);
  expect([(await create(undefined, '10.0.0.2')).status, (await create(TOKEN, '10.0.0.3')).status]).toEqual([201, 201]);
});

test('test users and real ones do not exist for each other', async () => {
  const [real, neighbour, tester, fellow] = [await enter(), await enter(), await enter(TOKEN), await enter(TOKEN)];
  for (const person of [tester, fellow, real, neighbour]) await person.appear('u09tvw');
  await waitFor(() => expect([real.sees(neighbour), tester.sees(fellow)]).toEqual(['u09tvw', 'u09tvw']));
  expect([real.sees(tester), real.sees(fellow), tester.sees(real)]).toEqual([undefined, undefined, undefined]);

  const approach = (me, { id }) =>
    Promise.all([
      send(me, { id }, 'first'),
      me.call('profile:get', { id }),
      me.call('chat:conversation', { with: id }),
      me.call('chat:history', { with: id }),
    ]).then(async (replies) => outcomes([...replies, await me.call('user:block', { id })]));
  expect([await approach(real, tester), await approach(tester, real)]).toEqual([
    ['no_such_person'],
    ['no_such_person'],
  ]);
  expect([...real.received('chat:message'), ...tester.received('chat:message')]).toEqual([]);
  expect(await approach(tester, fellow)).toEqual(['ok']);
});

test('making test users neither meets nor spends the limit of their address', async () => {
  expect(outcomes(await times(301, () => create(TOKEN, '10.0.0.4')))).toEqual(['ok']);
  const real = await times(301, () => create(undefined, '10.0.0.4'));
  expect(real.filter(({ status }) => status === 429)).toHaveLength(1);
  expect((await create(TOKEN, '10.0.0.4')).status).toBe(201);
});

test.each([
  ['a socket request', (me) => times(121, () => me.call('profile:get', { id: me.id })), 'too_fast'],
  ['a route', (me) => times(21, () => me.http('POST', '/api/me/device-code')), 'too_fast'],
  [
    'open sockets',
    async (me) => {
      for (let count = 1; count < 32; count++) sockets.push(await me.connectAgain());
      return [
        {},
        await me.connectAgain().then(
          (last) => (sockets.push(last), {}),
          ({ data }) => ({ error: data }),
        ),
      ];
    },
    'too_many_connections',
  ],
])('the limit on %s is lifted for test users alone', async (_, exceed, reason) => {
  expect(outcomes(await exceed(await enter(TOKEN)))).toEqual(['ok']);
  expect(outcomes(await exceed(await enter()))).toEqual(['ok', reason]);
});

test('services lift their own quotas by the same rule', () => {
  const callers = [{ space: 'load-test' }, { space: 'open' }, undefined];
  expect(callers.map((caller) => isLimited(system.settings, caller))).toEqual([false, true, true]);
});

test('rules of consent and size hold for test users', async () => {
  const [ann, bo] = [await enter(TOKEN), await enter(TOKEN)];
  expect(outcomes([await send(ann, bo, 'long', 'x'.repeat(4001))])).toEqual(['too_long']);
  expect(outcomes(await times(4, (index) => send(ann, bo, `c${index}`)))).toEqual(['awaiting_consent', 'ok']);
  await bo.must('user:block', { id: ann.id });
  expect(outcomes([await send(ann, bo, 'blocked')])).toEqual(['no_such_person']);
});

test('a test user who is left behind is erased when their time is up, even as an account', async () => {
  const [left, fresh, tidy, real] = [await enter(TOKEN), await enter(TOKEN), await enter(TOKEN), await enter()];
  await left.http('POST', '/api/accounts', { name: 'Left', handle: 'left', password: 'long enough' });
  await send(left, fresh, 'first');
  await send(fresh, left, 'answer');
  await tidy.http('DELETE', '/api/me');
  const { client } = system.store;
  const [due, ...unlisted] = await client.zmscore(LOAD_TESTERS_KEY, left.id, tidy.id, real.id);
  expect(unlisted).toEqual([null, null]);
  expect(Math.abs(due - Date.now() - LOAD_TEST_USER_LIFETIME_MS)).toBeLessThan(60_000);

  await client.zadd(LOAD_TESTERS_KEY, 1, left.id);
  await waitFor(async () =>
    expect((await fresh.must('chat:history', { with: left.id })).messages[0].deleted).toBe(true),
  );
  const statuses = await Promise.all([left, fresh].map(async (person) => (await person.http('GET', '/api/me')).status));
  expect(statuses).toEqual([401, 200]);
  expect(await client.zscore(LOAD_TESTERS_KEY, left.id)).toBeNull();
});
