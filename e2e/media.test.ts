import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { PHOTO_MAX_BYTES, UPLOADS_PER_USER } from '../protocol/limits.ts';
import { storageFolders } from '../runtime/storage.ts';
import { colourError, filesIn, GPS_MARK, heicPhoto, phonePhoto } from '../services/media/testing/pictures.ts';
import { type Stack, startStack, waitFor } from './testing/index.ts';
import { enter, type Person } from './testing/person.ts';
import { descendantsOf } from './testing/processes.ts';

// Under root, nginx's workers can enter none of this.
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'proximity-media-'));
const dataDir = path.join(scratch, 'my $data; "folder"');
const { root } = storageFolders(dataDir);
let stack: Stack;
let ada: Person, ben: Person, cy: Person;
let photo: Buffer;

beforeAll(async () => {
  stack = await startStack({ instances: 1, dataDir, rateLimits: true });
  [ada, ben, cy] = await Promise.all(['Ada', 'Ben', 'Cy'].map((name) => enter(stack.url, name)));
  photo = await phonePhoto(3000, 2000);
});
afterAll(async () => {
  for (const person of [ada, ben, cy]) person.close();
  await stack.stop();
  fs.rmSync(scratch, { recursive: true });
});

const as = (person?: Person) => (person ? { authorization: `Bearer ${person.token}` } : {});
const get = (url: string, person?: Person) => fetch(stack.url + url, { headers: as(person) });
const upload = (file: Buffer) => ada.http('POST', '/api/media', file);
const incoming = () => filesIn(path.join(root, 'incoming'));
const holdingPosition = () =>
  filesIn(dataDir).filter((file) => fs.readFileSync(path.join(dataDir, file)).includes(GPS_MARK));

/** An upload whose body the test sends by itself. */
function openUpload(headers = {}) {
  const options = { method: 'POST', headers: { ...as(ada), ...headers }, agent: false };
  return http.request(`${stack.url}/api/media`, options).on('error', () => undefined);
}

test('a photo is sent by nginx to its uploader and to whom it was shown, and to nobody else', async () => {
  const headers = { ...as(ada), 'content-type': 'application/json' };
  const uploaded = await fetch(`${stack.url}/api/media`, { method: 'POST', headers, body: photo });
  const media = await uploaded.json();
  expect([uploaded.status, media.width, media.height]).toEqual([201, 2048, 1365]);
  expect((await get(media.url, ben)).status).toBe(404);

  await ben.must('chat:send', { to: ada.id, clientId: 'hello', text: 'Hello' });
  await ada.must('chat:accept', { with: ben.id });
  await ada.must('chat:send', { to: ben.id, clientId: 'photo', text: 'Look', mediaId: media.id });
  for (const url of [media.url, media.thumbnailUrl]) {
    const responses = await Promise.all([ben, ada, cy, undefined].map((person) => get(url, person)));
    expect(responses.map(({ status }) => status)).toEqual([200, 200, 404, 401]);
    expect(await colourError(Buffer.from(await responses[0].arrayBuffer()))).toBeLessThan(7);
    expect(Object.fromEntries(responses[0].headers)).toMatchObject({
      'content-type': 'image/webp',
      'cache-control': 'private, max-age=86400',
      vary: 'Cookie, Authorization',
      'x-content-type-options': 'nosniff',
      'content-security-policy': expect.stringContaining("default-src 'self'"),
    });
    expect(responses[2].headers.get('cache-control')).toBe('no-store');
  }

  const key = `photos/${ada.id}/${media.id}.webp`;
  expect(filesIn(root)).toContain(key);
  for (const url of [`/stored/${key}`, `/${key}`, `/avatars/..%2F${key}`, `/api/media/${cy.id}/..%2F..%2F${key}`]) {
    expect((await get(url, cy)).headers.get('content-type')).not.toBe('image/webp');
  }
});

test('HEIC is taken by a worker of low priority, and other files get a clear refusal', async () => {
  const { url } = await upload(heicPhoto());
  expect(await colourError(Buffer.from(await (await get(url, ada)).arrayBuffer()))).toBeLessThan(7);
  const [service] = stack.pids('media');
  const priorities = new Set(descendantsOf(service).map(({ pid }) => os.getPriority(pid)));
  expect(priorities).toEqual(new Set([Math.min(19, os.getPriority(service) + 10)]));

  expect(await upload(Buffer.from('<svg/>'))).toMatchObject({ status: 415, error: { reason: 'not_an_image' } });
  expect(await upload(photo.subarray(0, -9000))).toMatchObject({ status: 415, error: { reason: 'damaged_image' } });
  const signedOut = await fetch(`${stack.url}/api/media`, { method: 'POST', body: Buffer.alloc(8_000_000) });
  expect(signedOut.status).toBe(401);
});

test('64 MB are taken, and a byte more is refused even without a stated length', async () => {
  const largest = Buffer.concat([photo], PHOTO_MAX_BYTES);
  expect((await upload(largest)).status).toBe(201);
  const request = openUpload();
  request.write(largest);
  request.end('!');
  const [response] = await once(request, 'response');
  expect(await json(response)).toMatchObject({ error: { code: 'too_large' } });
  await waitFor(() => incoming().length === 0);
});

test('uploads wait encrypted, only so many at once, and aborted ones are cleared', async () => {
  expect(photo.subarray(0, 20_000).includes(GPS_MARK)).toBe(true);
  const requests = Array.from({ length: UPLOADS_PER_USER }, () => openUpload({ 'content-length': photo.length }));
  for (const request of requests) request.write(photo.subarray(0, 20_000));
  const arrived = (name: string) => fs.statSync(path.join(root, 'incoming', name)).size === 20_000;
  await waitFor(() => incoming().filter(arrived).length === UPLOADS_PER_USER);
  expect(holdingPosition()).toEqual([]);
  expect(await upload(photo)).toMatchObject({ status: 429, error: { retryAfterMs: expect.any(Number) } });

  for (const request of requests) request.destroy();
  await waitFor(() => incoming().length === 0);
  expect((await upload(photo)).status).toBe(201);
  expect([incoming(), holdingPosition(), stack.logs('gateway').match(/"level":(?:50|"error")/)]).toEqual([
    [],
    [],
    null,
  ]);
});

(process.getuid() === 0 ? test : test.skip)('from where nginx works, its user reaches stored files and no more', () => {
  const [{ uid }] = descendantsOf(stack.pids('nginx')[0]);
  const [stored] = filesIn(root);
  const reads = (file: string, cwd: string) => spawnSync('test', ['-r', file], { cwd, uid, gid: uid }).status === 0;
  // Even if the folders around it were open.
  for (const folder of [scratch, dataDir]) fs.chmodSync(folder, 0o755);
  expect(reads(stored, root)).toBe(true);
  expect([reads(path.join(root, stored), '/'), reads('../../secret', root), reads('.', root)]).toEqual([
    false,
    false,
    false,
  ]);
  for (const folder of [scratch, dataDir]) fs.chmodSync(folder, 0o700);
});

test('an avatar is served by nginx alone and cached for good, also from a copy that lost its modes', async () => {
  const { id } = await upload(photo);
  const { avatar: url } = (await ada.http('PATCH', '/api/me', { photo: id })).user;
  spawnSync('chmod', ['-R', 'go-rwx', dataDir]);
  await stack.restart();

  const [gateway] = stack.pids('gateway');
  process.kill(gateway, 'SIGSTOP');
  const answers = Promise.all([get(url), get('/avatars/nobody/none.webp'), get(`/avatars/${ada.id}/`)]);
  const [avatar, ...missing] = await answers.finally(() => process.kill(gateway, 'SIGCONT'));
  expect(Object.fromEntries(avatar.headers)).toMatchObject({
    'content-type': 'image/webp',
    'cache-control': 'public, max-age=31536000, immutable',
    'x-content-type-options': 'nosniff',
  });
  for (const { status, headers } of missing) expect([status, headers.get('cache-control')]).toEqual([404, null]);
});
