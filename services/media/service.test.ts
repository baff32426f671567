import fs from 'node:fs';
import path from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import sharp from 'sharp';
import { REDIS_KINDS } from '../../e2e/testing/redis-server.ts';
import { startSystem, type System } from '../../e2e/testing/system.ts';
import { waitFor } from '../../e2e/testing/wait-for.ts';
import { STORED_BYTES_PER_USER, UNUSED_PHOTO_LIFETIME_MS } from '../../protocol/limits.ts';
import { createLog } from '../../runtime/log.ts';
import { connectRedis } from '../../runtime/redis.ts';
import { writeSealed } from '../../runtime/sealed.ts';
import { INCOMING, openStorage, storageFolders } from '../../runtime/storage.ts';
import { credentialOf } from '../../runtime/token.ts';
import { setUpSession } from '../session/service.ts';
import { Photos } from './photos.ts';
import { setUpMedia } from './service.ts';
import { filesIn, quarters } from './testing/pictures.ts';
import { Workers } from './workers.ts';

describe.each(REDIS_KINDS)('on %s Redis', (redis) => {
  let system: System;
  let store, storage, root, picture;
  beforeAll(async () => {
    const services = { session: setUpSession, media: setUpMedia };
    system = await startSystem({ redis, services, gateways: 1, env: { PROXIMITY_RATE_LIMITS: 'on' } });
    store = await connectRedis(system.store.address, createLog('test', 'error'));
    storage = openStorage(system.settings);
    root = storageFolders(system.dataDir).root;
    picture = await quarters().png().toBuffer();
  });
  afterAll(() => {
    store.disconnect();
    return system.stop();
  });

  async function enter() {
    const person = await system.enter();
    const { stamp: caller } = await system.bus.request('session:check', credentialOf(person.token));
    return {
      ...person,
      upload: () => person.http('POST', '/api/media', picture),
      statusOf: async (url: string) => (await person.http('GET', url)).status,
      ask: (name, input) => system.bus.request(name, input, { caller, timeoutMs: 30_000 }),
      files: () => filesIn(root).filter((file) => file.includes(person.id)),
    };
  }
  const noSuchImage = { body: { reason: 'no_such_image' } };

  test('an upload that ends after its account has been deleted is not kept', async () => {
    const ann = await enter();
    const body = new PassThrough();
    const headers = { authorization: `Bearer ${ann.token}` };
    const upload = fetch(`${ann.url}/api/media`, { method: 'POST', headers, body, duplex: 'half' });
    body.write(picture.subarray(0, 10));
    await waitFor(
      async () => (await storage.list(INCOMING)).length > 0 || filesIn(root).some((file) => file.includes(INCOMING)),
    );
    await ann.http('DELETE', '/api/me');
    body.end(picture.subarray(10));
    expect([(await upload).status, ann.files()]).toEqual([401, []]);
  });

  test('an image is seen by those it was shown to, and goes with its last grant', async () => {
    const [ada, ben, cy] = [await enter(), await enter(), await enter()];
    const { status, headers: _, ...media } = await ada.upload();
    const { id, url, thumbnailUrl } = media;
    const statuses = () => Promise.all([ada, ben, cy].map((person) => person.statusOf(thumbnailUrl)));
    expect([status, await statuses()]).toEqual([201, [200, 404, 404]]);

    await ada.ask('media:revoke', { id, to: ben.id, use: 'never granted' });
    for (const use of ['one', 'one', 'two words']) {
      expect(await ada.ask('media:grant', { id, to: ben.id, use })).toEqual({ media });
    }
    await expect(ben.ask('media:grant', { id, to: cy.id, use: 'one' })).rejects.toMatchObject(noSuchImage);
    await ben.ask('media:revoke', { id, to: ben.id, use: 'two words' });
    await ada.ask('media:revoke', { id, to: ben.id, use: 'one' });
    expect(await statuses()).toEqual([200, 200, 404]);

    await ada.ask('media:revoke', { id, to: ben.id, use: 'two words' });
    expect([await statuses(), await ada.statusOf(url), ada.files()]).toEqual([[404, 404, 404], 404, []]);
    expect(await store.exists(`media:{${ada.id}}:bytes`)).toBe(0);
  });

  test('unused images and orphaned uploads are cleared once their time is up', async () => {
    const [ada, ben] = [await enter(), await enter()];
    const [unused, shown] = [await ada.upload(), await ada.upload()];
    await ada.ask('media:grant', { id: shown.id, to: ben.id, use: 'one' });
    const photos = new Photos(store, storage);
    await photos.clearUnused(Date.now() + UNUSED_PHOTO_LIFETIME_MS - 60_000);
    expect(ada.files()).toHaveLength(4);
    await photos.clearUnused(Date.now() + UNUSED_PHOTO_LIFETIME_MS);
    expect([await ada.statusOf(unused.url), await ben.statusOf(shown.url), ada.files().length]).toEqual([404, 200, 2]);
    expect(await store.zcard('media:due')).toBe(0);

    for (const name of ['fresh', 'old']) await storage.write(`incoming/${name}`, picture);
    fs.utimesSync(path.join(root, 'incoming/old'), 0, 0);
    const starting = await system.add('media');
    await waitFor(() => !fs.existsSync(path.join(root, 'incoming/old')));
    await starting.stop();
    expect(filesIn(path.join(root, 'incoming'))).toEqual(['fresh']);
  });

  test('a user without room is refused, and nothing is kept', async () => {
    const ada = await enter();
    await store.set(`media:{${ada.id}}:bytes`, STORED_BYTES_PER_USER - 10);
    expect(await ada.upload()).toMatchObject({ status: 413, error: { reason: 'storage_full' } });
    expect(ada.files()).toEqual([]);
  });

  test('avatars are square, only the chosen one stays, and all is exported and erased', async () => {
    const [ada, ben] = [await enter(), await enter()];
    const { id, url: photoUrl } = await ada.upload();
    await ada.ask('media:grant', { id, to: ben.id, use: 'one' });
    await expect(ben.ask('media:avatar', { id })).rejects.toMatchObject(noSuchImage);
    const [first, { url }] = [await ada.ask('media:avatar', { id }), await ada.ask('media:avatar', { id })];
    expect(url).not.toBe(first.url);
    await ada.ask('media:keepAvatar', { url });

    const { files, cursor } = await ada.ask('media:export', {});
    const paths = [`avatars/${path.basename(url)}`, `photos/${id}.webp`];
    expect([files.map((file) => file.path), cursor]).toEqual([paths, undefined]);
    const avatar = await buffer(await storage.read(files[0].storageKey));
    expect(await sharp(avatar).metadata()).toMatchObject({ width: 320, height: 320 });

    expect(await system.bus.request('media:erase', { user: ada.id, space: 'open' })).toEqual({ done: true });
    expect([ada.files(), await ben.statusOf(photoUrl)]).toEqual([[], 404]);
    expect(await store.exists(['images', 'grants', 'bytes'].map((name) => `media:{${ada.id}}:${name}`))).toBe(0);
    expect(await store.zscore('media:due', `${ada.id} ${id}`)).toBeNull();
  });

  test('a job that overruns is ended, and the next one gets a new worker', async () => {
    const workers = new Workers(system.settings);
    const upload = await writeSealed(storage, Readable.from([picture]));
    await expect(workers.run('photo', upload, 1)).rejects.toMatchObject({ body: { reason: 'image_too_complex' } });
    expect(await workers.run('photo', upload, 40_000).finally(() => workers.close())).toMatchObject({ width: 300 });
  });
});
