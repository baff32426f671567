import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { REDIS_KINDS } from '../../e2e/testing/redis-server.ts';
import { unzip } from '../../e2e/testing/unzip.ts';
import { waitFor } from '../../e2e/testing/wait-for.ts';
import { commonRefusals } from '../../protocol/errors.ts';
import { USER_DATA_ROLES } from '../../protocol/subjects/user-data.ts';
import { createLog } from '../../runtime/log.ts';
import { connectRedis } from '../../runtime/redis.ts';
import { openStorage } from '../../runtime/storage.ts';
import { QUEUE_KEY } from './erasures.ts';
import { purgeFiles } from './purge.ts';
import { startAmongNeighbours } from './testing/neighbours.ts';

const HOUR_MS = 60 * 60 * 1000;
const down = () => Promise.reject(commonRefusals.service_down());

describe.each(REDIS_KINDS)('on a %s', (redis) => {
  let rig, system, call, signUp, statusOf, store;
  beforeAll(async () => {
    ({ system, call, signUp, statusOf } = rig = await startAmongNeighbours(redis));
    store = system.store.client;
  });
  afterEach(() => rig.reset());
  afterAll(() => rig.stop());
  const download = ({ token }) =>
    fetch(`${system.urls[0]}/api/me/export`, { headers: { authorization: `Bearer ${token}` } });
  const erasures = (id, role) => rig.heard.filter(({ name, user }) => user === id && name === `${role}:erase`).length;
  const jobOf = async (id) => (await store.zrange(QUEUE_KEY, 0, -1)).find((job) => job.startsWith(id));

  /** Waits for the first round, and brings the last one forward. */
  async function finishErasing(id) {
    const atMs = Number(await store.hget(`user:{${id}}:grave`, 'atMs'));
    const job = await jobOf(id);
    await waitFor(async () => Number(await store.zscore(QUEUE_KEY, job)) === atMs + 10_000);
    await store.hset(`user:{${id}}:grave`, 'atMs', 0);
    await store.zadd(QUEUE_KEY, 0, job);
    await waitFor(async () => !(await jobOf(id)));
  }

  test('an export holds every page and file and no secret, five times an hour', async () => {
    const ann = await signUp('exporter', { device: 'Firefox on Linux' });
    const photo = randomBytes(300_000);
    await openStorage(system.settings).write('photos/one.webp', photo);
    rig.answers['media:export'] = () => ({ files: [{ path: 'photos/one.webp', storageKey: 'photos/one.webp' }] });
    rig.answers['chat:export'] = ({ cursor = '' }) => ({
      files: [{ path: `chats/${cursor.length}.json`, json: ['مرحبا'] }],
      cursor: cursor.length < 2 ? `${cursor}+` : undefined,
    });
    const response = await download(ann);
    expect(response.headers.get('content-type')).toBe('application/zip');
    const files = await unzip(await response.arrayBuffer());
    expect(Object.keys(files).join()).toBe(
      'profile.json,devices.json,chats/0.json,chats/1.json,chats/2.json,photos/one.webp',
    );
    expect(files['photos/one.webp'].equals(photo)).toBe(true);
    expect(JSON.parse(files['chats/2.json'])).toEqual(['مرحبا']);
    expect(JSON.parse(files['profile.json'])).toEqual({ ...ann.user, createdAt: expect.any(String) });
    expect(JSON.parse(files['devices.json'])).toEqual([
      { label: 'Firefox on Linux', createdAt: expect.any(String), usedAt: expect.any(String) },
    ]);
    rig.reset();
    const more = await Promise.all(Array.from({ length: 5 }, () => download(ann)));
    expect(more.map(({ status }) => status).sort()).toEqual([200, 200, 200, 200, 429]);
  });

  test('an export that fails is an error at the start, and a broken download later', async () => {
    const ann = await system.enter();
    rig.answers['push:export'] = down;
    expect(await ann.http('GET', '/api/me/export')).toMatchObject({ status: 503, error: { code: 'unavailable' } });
    rig.answers['push:export'] = ({ cursor }) => (cursor ? down() : { files: [], cursor: 'more' });
    await expect(download(ann).then((response) => response.arrayBuffer())).rejects.toThrow('terminated');
  });

  test('an export goes no faster than it is read, and stops when its reader leaves', async () => {
    await openStorage(system.settings).write('photos/big.webp', Buffer.alloc(1_000_000));
    let pages = 0;
    rig.answers['media:export'] = () => ({
      files: [{ path: `${++pages}`, storageKey: 'photos/big.webp' }],
      cursor: pages < 200 ? 'more' : undefined,
    });
    const settled = async () => {
      for (let before = -1; before !== pages; await new Promise((resolve) => setTimeout(resolve, 400))) before = pages;
      return pages;
    };
    const response = await download(await system.enter());
    expect(await settled()).toBeLessThan(30);
    await response.body.cancel();
    expect(await settled()).toBeLessThan(30);
  });

  test('deleting takes effect at once, and erasing outlasts a role that is down and a restart', async () => {
    const ann = await signUp('leaver');
    const { id } = ann.user;
    const phone = await rig.signIn('leaver');
    const socket = await rig.socketOf(phone);
    rig.answers['chat:erase'] = down;
    expect((await call('DELETE', '/api/me', undefined, ann.token)).status).toBe(204);
    expect([await statusOf(ann), await statusOf(phone), (await rig.signIn('leaver')).status]).toEqual([401, 401, 401]);
    expect((await system.bus.request('user:cards', { users: [id] })).cards).toEqual([]);
    await waitFor(() => !socket.socket.connected, 2000);
    const heir = await signUp('leaver');
    await waitFor(() => USER_DATA_ROLES.every((role) => erasures(id, role) > 0));

    await Promise.all(system.instances.session.splice(0).map((instance) => instance.stop()));
    let pages = 0;
    rig.answers['chat:erase'] = () => ({ done: ++pages >= 3 });
    await system.add('session');
    await finishErasing(id);
    expect(pages).toBe(4);
    expect(await rig.stored(id)).toEqual([]);
    expect((await rig.signIn('leaver')).user.id).toBe(heir.user.id);
  });

  test('a guest is erased with their last session, and an account never by signing out', async () => {
    const [guest, account] = [await system.enter(), await signUp('stayer')];
    const { code } = await guest.http('POST', '/api/me/device-code');
    const second = await call('POST', '/api/sessions/device-code', { code });
    for (const { token } of [guest, account]) await call('DELETE', '/api/sessions/current', undefined, token);
    expect([await statusOf(second), await jobOf(guest.id)]).toEqual([200, undefined]);
    await call('DELETE', '/api/sessions/current', undefined, second.token);
    await finishErasing(guest.id);
    expect([erasures(guest.id, 'media'), await rig.stored(guest.id)]).toEqual([2, []]);
    expect((await rig.signIn('stayer')).status).toBe(201);
  });

  test('a job left by a deletion that never committed erases nothing', async () => {
    const ann = await system.enter();
    await store.zadd(QUEUE_KEY, 0, `${ann.id} 0`);
    await waitFor(async () => !(await jobOf(ann.id)));
    expect([erasures(ann.id, 'chat'), await statusOf(ann)]).toEqual([0, 200]);
  });

  test('what is erased leaves the append-only file, which is rewritten only when there is cause', async () => {
    await store.config('SET', 'appendfsync', 'always', 'rdbcompression', 'no', 'appendonly', 'yes');
    await waitFor(async () => (await store.info('persistence')).includes('aof_rewrite_in_progress:0'));
    const folder = path.join((await store.config('GET', 'dir'))[1], 'appendonlydir');
    const onDisk = () =>
      fs
        .readdirSync(folder)
        .map((file) => fs.readFileSync(path.join(folder, file), 'latin1'))
        .join();
    const client = await connectRedis(system.store.address, createLog('test', 'error'));
    const rewritesAfter = async (hours) => {
      await purgeFiles(client, Date.now() + hours * HOUR_MS);
      return Number(/aof_rewrites:(\d+)/.exec(await store.info('persistence'))[1]);
    };
    try {
      const before = await rewritesAfter(2);
      const { token, user } = await signUp('forget-my-handle', { name: 'Forget My Name' });
      await call('DELETE', '/api/me', undefined, token);
      await finishErasing(user.id);
      expect(await rewritesAfter(2.5)).toBe(before);
      expect(onDisk()).toContain('Forget My Name');
      expect([await rewritesAfter(4), await rewritesAfter(6)]).toEqual([before + 1, before + 1]);
      expect(
        ['Forget My Name', 'forget-my-handle', user.id, 'stayer'].filter((text) => onDisk().includes(text)),
      ).toEqual(['stayer']);
    } finally {
      client.disconnect();
    }
  });
});
