import { connect, http } from '../../e2e/testing/person.ts';
import { REDIS_KINDS } from '../../e2e/testing/redis-server.ts';
import { startSystem } from '../../e2e/testing/system.ts';
import { waitFor } from '../../e2e/testing/wait-for.ts';
import { hashToken } from '../../runtime/token.ts';
import { setUpSession } from './service.ts';

const DAY_MS = 24 * 60 * 60 * 1000;

describe.each(REDIS_KINDS)('on a %s', (redis) => {
  let system;
  beforeAll(async () => (system = await startSystem({ redis, services: { session: setUpSession } })));
  afterAll(() => system.stop());
  const create = (body) => http(system.urls[0], 'POST', '/api/guests', { body });

  test.each([
    ['  Zoë ', 'Zoë'],
    ['مريم', 'مريم'],
    ['two\nlines', 'two lines'],
    ['{{1+1}} <b>"\\', '{{1+1}} <b>"\\'],
    ['👩‍🚀', '👩‍🚀'],
    ['😀'.repeat(40), '😀'.repeat(40)],
  ])('a guest who types %j is known as %j', async (typed, name) => {
    const { status, token, user } = await create({ name: typed });
    expect([status, user.name]).toEqual([201, name]);
    expect((await http(system.urls[1], 'GET', '/api/me', { token })).user).toEqual(user);
  });

  test.each([
    [{}, 400, 'invalid'],
    [{ name: 7 }, 400, 'invalid'],
    [{ name: ' \u200b\u3164 ' }, 400, 'invalid'],
    [{ name: 'x'.repeat(41) }, 413, 'too_large'],
    [{ name: 'Ann', invite: 'nonsense' }, 404, 'not_found'],
  ])('entering with %j is refused', async (body, status, code) => {
    expect(await create(body)).toMatchObject({ status, error: { code } });
  });

  test('the store holds the hash of a token and not the token', async () => {
    const { token, user } = await create({ name: 'Ann' });
    const { client } = system.store;
    const keys = await client.keys(`*${user.id}*`);
    const stored = JSON.stringify([keys, await Promise.all(keys.map((key) => client.hgetall(key)))]);
    expect(stored).toContain(hashToken(token));
    expect(stored).not.toContain(token.split('.')[1]);
  });

  test("signing out closes that session's sockets on every gateway, and its token is dead", async () => {
    const [ann, bo] = [await system.enter(), await system.enter()];
    const phone = await system.secondDevice(ann);
    expect((await ann.http('DELETE', '/api/sessions/current')).status).toBe(204);
    await waitFor(() => !ann.socket.connected && !phone.socket.connected, 2000);
    expect(bo.socket.connected).toBe(true);
    expect((await ann.http('GET', '/api/me')).status).toBe(401);
    await expect(connect(ann.url, ann.token, ann.id)).rejects.toThrow('unauthorized');
  });

  test('a session is renewed by use, and ends after 90 days without', async () => {
    const ann = await system.enter();
    const session = [`user:{${ann.id}}:sessions`, hashToken(ann.token)];
    const statusAfter = async (days) => {
      await system.store.client.hincrby(...session, -days * DAY_MS);
      return (await ann.http('GET', '/api/me')).status;
    };
    expect([await statusAfter(89), await statusAfter(89), await statusAfter(91)]).toEqual([200, 200, 401]);
  });
});
