import { once } from 'node:events';
import { Manager } from 'socket.io-client';
import { enter, http, openSocket } from '../e2e/testing/person.ts';
import { startSystem } from '../e2e/testing/system.ts';
import { waitFor } from '../e2e/testing/wait-for.ts';
import { CONNECTIONS_PER_USER } from '../protocol/limits.ts';
import { setUpChat } from '../services/chat/service.ts';
import { setUpLocation } from '../services/location/service.ts';
import { setUpSession } from '../services/session/service.ts';

let system, url;
beforeAll(async () => {
  const services = { session: setUpSession, location: setUpLocation, chat: setUpChat };
  system = await startSystem({ services, env: { PROXIMITY_RATE_LIMITS: 'on' } });
  [url] = system.urls;
});
afterAll(() => system.stop());

describe('bad input on a socket', () => {
  let ann, bystander;
  beforeAll(async () => {
    [ann, bystander] = [await system.enter(), await enter(url)];
  });
  afterEach(() => bystander.must('location:set', { cell: 'ezjmgt' }));
  afterAll(() => bystander.close());

  test.each([
    ['location:set', null, 'bad_input'],
    ['location:set', 'ezjmgt', 'bad_input'],
    ['location:set', { cell: 123_456 }, 'bad_input'],
    ['location:set', { cell: 'ezjm' }, 'bad_input'],
    ['location:set', { cell: 'ezjmgtu1' }, 'bad_input'],
    ['location:set', { cell: 'ezjmga' }, 'bad_input'],
    ['location:set', { cell: 'ezjmg\n' }, 'bad_input'],
    ['location:set', { cell: 'ezjmgt', latitude: 40.4, longitude: -3.7 }, 'bad_input'],
    ['location:set', { cell: Buffer.from('ezjmgt') }, 'malformed'],
    ['location:set', { cell: 'e'.repeat(100_000) }, 'request_too_large'],
    ['nearby:watch', { radius: 501 }, 'bad_input'],
    ['nearby:watch', { radius: '500' }, 'bad_input'],
    ['no:such', {}, 'unknown_event'],
    ['__proto__', {}, 'unknown_event'],
    ['error', {}, 'unknown_event'],
    [7, {}, 'unknown_event'],
    ['nearby:open', { topic: 'open/ezjmgt/0/500' }, 'unknown_event'],
    ['session:check', { user: 'someone', tokenHash: '' }, 'unknown_event'],
  ])('%s, case %#, is refused', async (name, input, reason) => {
    expect(await ann.call(name, input)).toMatchObject({ ok: false, error: { reason, message: expect.any(String) } });
  });

  test('a request without an acknowledgement, or that is not JSON, gets a problem', async () => {
    ann.socket.emit('location:set', { cell: 'ezjmgt' });
    for (const packet of ['2["location:set",{', '2{}', '2']) ann.socket.io.engine.write(packet);
    await waitFor(() => ann.received('problem').length === 4);
    const reasons = ann.received('problem').map(({ error }) => error.reason);
    expect(reasons).toEqual(['missing_ack', 'malformed', 'malformed', 'malformed']);
    expect((await ann.call('nearby:watch', { radius: 500 })).error.code).toBe('no_location');
  });

  test.each([
    ['a frame of 2 MB', `2["${'x'.repeat(2 << 20)}"]`],
    ['a packet of no known type', 'nonsense'],
    ['a second CONNECT', '0'],
  ])('%s closes that connection alone', async (_, packet) => {
    const device = await ann.connectAgain(url);
    device.socket.io.engine.write(packet);
    await waitFor(() => !device.socket.connected);
    expect(ann.socket.connected).toBe(true);
  });
});

test.each([
  ['POST', '/api/guests', '{"name":', 400, 'invalid'],
  ['POST', '/api/guests', '[]', 400, 'invalid'],
  ['POST', '/api/guests', '"Ann"', 400, 'invalid'],
  ['POST', '/api/guests', undefined, 400, 'invalid'],
  ['POST', '/api/guests', JSON.stringify({ name: 'x'.repeat(100_000) }), 413, 'too_large'],
  ['GET', '/api/me', undefined, 401, 'unauthorized'],
  ['GET', '/api/%zz', undefined, 404, 'not_found'],
])('%s %s, case %#, gets a JSON error', async (method, route, body, status, code) => {
  expect(await http(url, method, route, { body })).toMatchObject({ status, error: { code } });
});

test.each([undefined, 7, {}, 'nonsense', `someone.${'x'.repeat(43)}`])('a socket with token %j is refused', (token) =>
  expect(openSocket(url, { auth: { token } }).connected).rejects.toMatchObject({
    message: 'unauthorized',
    data: { code: 'unauthorized' },
  }),
);

test('the cookie works from our own origin, and counts for nothing on a write or a socket from another', async () => {
  const entry = await http(url, 'POST', '/api/guests', { body: { name: 'Ann' }, headers: { origin: url } });
  expect(entry.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
  const [cookie] = entry.headers.get('set-cookie').split(';');
  const ours = { cookie, origin: url };

  for (const origin of ['http://127.0.0.1:1', 'https://elsewhere.example', 'null']) {
    const headers = { cookie, origin };
    expect((await http(url, 'DELETE', '/api/sessions/current', { headers })).status).toBe(401);
    await expect(openSocket(url, { extraHeaders: headers }).connected).rejects.toThrow('unauthorized');
    const swap = await http(url, 'POST', '/api/guests', { body: { name: 'Eve' }, headers });
    expect(swap.headers.get('set-cookie')).toBeNull();
  }
  const { socket, connected } = openSocket(url, { extraHeaders: ours, transports: ['polling'] });
  await connected;
  expect(socket.io.engine.id).toMatch(/^0\./);
  expect((await http(url, 'DELETE', '/api/sessions/current', { headers: ours })).status).toBe(204);
  await waitFor(() => !socket.connected);
});

test('a transport that asks to be admitted twice at once is closed', async () => {
  const ann = await system.enter();
  const manager = new Manager(url, { transports: ['websocket'], reconnection: false });
  await new Promise((resolve) => manager.once('open', resolve));
  for (let count = 0; count < 2; count++) manager.engine.write(`0${JSON.stringify({ token: ann.token })}`);
  await new Promise((resolve) => manager.once('close', resolve));
  expect(ann.socket.connected).toBe(true);
});

test('a flood of long history pages is limited by its bytes', async () => {
  const [ann, bo] = [await system.enter(), await system.enter()];
  const send = (from, to, clientId) => from.must('chat:send', { to: to.id, clientId, text: 'x'.repeat(4000) });
  await send(bo, ann, 'first');
  await Promise.all(Array.from({ length: 200 }, (_, index) => send(ann, bo, String(index))));
  const outcomes = [];
  while (outcomes.length < 25) outcomes.push((await ann.call('chat:history', { with: bo.id, limit: 200 })).error?.code);
  expect([outcomes[10], outcomes[24]]).toEqual([undefined, 'rate_limited']);
});

test('a flood of moves is limited for its sender alone', async () => {
  const [ann, bo] = [await system.enter(), await system.enter()];
  const replies = await Promise.all(Array.from({ length: 125 }, () => ann.call('location:set', { cell: 'u09tvw' })));
  expect(replies.filter(({ ok }) => ok)).toHaveLength(120);
  expect(replies.at(-1).error).toMatchObject({ code: 'rate_limited', retryAfterMs: expect.any(Number) });
  await ann.must('location:clear');
  await bo.must('location:set', { cell: 'u09tvw' });
});

test('new guests are counted by address across gateways, and an IPv6 /64 is one address', async () => {
  const from = (address, index = 0) =>
    http(system.urls[index % 2], 'POST', '/api/guests', { body: { name: 'Ann' }, headers: { 'x-real-ip': address } });
  for (let index = 0; index < 300; index++) expect((await from(`2001:db8::${index}`, index)).status).toBe(201);
  const refused = await from('2001:db8::ffff');
  expect([refused.status, Number(refused.headers.get('retry-after')) > 0]).toEqual([429, true]);
  expect((await from('2001:db8:0:1::1')).status).toBe(201);
});

test('one user cannot hold connections without end', async () => {
  const ann = await enter(url);
  const devices = await Promise.all(Array.from({ length: CONNECTIONS_PER_USER - 1 }, () => ann.connectAgain()));
  await expect(ann.connectAgain()).rejects.toThrow('rate_limited');
  for (const device of [ann, ...devices]) device.close();
});

test('a client that stops reading is cut off, and no longer counts as connected', async () => {
  const ann = await enter(url);
  const { ws } = ann.socket.io.engine.transport;
  ws.pause();
  const error = { code: 'invalid', reason: 'padding', message: 'x'.repeat(500_000) };
  await waitFor(async () => {
    system.bus.push([ann.id], 'problem', { error });
    return (await system.bus.findOffline([ann.id])).length === 1;
  });
  ws.terminate();
  await once(ws, 'close');
});

test('without its services a gateway says so, and closes new transports rather than refusing them', async () => {
  const ann = await system.enter();
  expect((await http(url, 'GET', '/readyz')).error?.message ?? '').not.toMatch(/session|location/);
  await Promise.all([...system.instances.location, ...system.instances.session].map((instance) => instance.stop()));

  expect((await ann.call('location:set', { cell: 'ezjmgt' })).error.code).toBe('unavailable');
  expect(await http(url, 'GET', '/readyz')).toMatchObject({ status: 503, error: { code: 'unavailable' } });
  await expect(ann.connectAgain()).rejects.toBe('transport close');
  expect(ann.socket.connected).toBe(true);
});
