import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Redis } from 'ioredis';
import { phonePhoto } from '../services/media/testing/pictures.ts';
import { type Stack, startStack, waitFor } from './testing/index.ts';
import { freePort, launch, ROOT, UP } from './testing/launcher.ts';
import { http as call } from './testing/person.ts';
import { descendantsOf, livingProcesses } from './testing/processes.ts';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'proximity-launcher-'));
afterAll(() => fs.rmSync(scratch, { recursive: true, force: true }));

const isReady = async ({ url }: Stack) => (await fetch(`${url}/readyz`)).ok;
const survivorsOf = (processes) => livingProcesses().filter(({ pid }) => processes.some((old) => old.pid === pid));

async function ask(socketPath: string, command: string, ...args: string[]) {
  const redis = new Redis({ path: socketPath });
  return redis.call(command, ...args).finally(() => redis.disconnect());
}

async function failureOf(env: NodeJS.ProcessEnv, command = UP) {
  const defaults = { PROXIMITY_PORT: String(await freePort()), PROXIMITY_DATA_DIR: path.join(scratch, 'failed') };
  const launcher = launch({ ...defaults, ...env }, command);
  expect(await launcher.exited).toBe(1);
  return launcher.output();
}

describe('a running system', () => {
  const dataDir = path.join(scratch, `Zoë's "data" $HOME`, 'long '.repeat(30).trim());
  let stack: Stack;
  beforeAll(async () => {
    stack = await startStack({ dataDir, instances: 'location=2' });
  });
  afterAll(() => stack.stop());

  test('has the asked number of each role, by title, and no demo', () => {
    const titles = descendantsOf(stack.launcher.pid).map(({ title }) => title);
    const count = (role) => titles.filter((title) => title === `proximity:${role}`).length;
    expect(['gateway', 'session', 'location', 'demo'].map(count)).toEqual([1, 1, 2, 0]);
    expect(stack.pids('switch')).toHaveLength(2);
  });

  test('keeps its data, secret and Redis sockets from other users', () => {
    for (const file of [dataDir, path.join(dataDir, 'secret'), stack.liveRedis, stack.storeRedis]) {
      expect(fs.statSync(file).mode & 0o077).toBe(0);
    }
    expect(fs.statSync(stack.paths.root).mode & 0o007).toBe(0);
  });

  test('syncs every write to the store, saves nothing from live Redis, and opens no Redis port', async () => {
    const config = (socket, names) =>
      Promise.all(names.map(async (name) => (await ask(socket, 'config', 'get', name))[1]));
    expect(await config(stack.liveRedis, ['port', 'save', 'appendonly'])).toEqual(['0', '', 'no']);
    const store = await config(stack.storeRedis, ['port', 'appendonly', 'appendfsync', 'maxmemory-policy']);
    expect(store).toEqual(['0', 'yes', 'always', 'noeviction']);
  });

  test('a second copy is told that the port is taken', async () => {
    expect(await failureOf({ PROXIMITY_PORT: String(stack.port) })).toContain(`Port ${stack.port} is already in use`);
  });

  test('a second copy is told who has the data folder, and disturbs nothing', async () => {
    const output = await failureOf({ PROXIMITY_DATA_DIR: dataDir });
    expect(output).toContain(`in use by another Proximity (process ${stack.launcher.pid})`);
    expect(stack.pids('gateway')).toHaveLength(1);
    expect(await isReady(stack)).toBe(true);
  });

  test.each(['session', 'gateway', 'nginx', 'store-redis', 'live-redis'])('a killed %s is replaced', async (role) => {
    const [pid] = stack.pids(role);
    process.kill(pid, 'SIGKILL');
    await waitFor(() => stack.pids(role).some((other) => other !== pid));
    await waitFor(() => isReady(stack));
    expect(stack.launcher.output()).toContain(`${role} was ended by SIGKILL`);
  });

  test.each([
    ['the launcher', false],
    ['the launcher and its watchdog', true],
  ])('after kill -9 of %s, the next start has the same data and no orphans', async (name, killsWatchdog) => {
    await ask(stack.storeRedis, 'set', 'launcher-test', name);
    const secret = fs.readFileSync(path.join(dataDir, 'secret'), 'utf8');
    const before = descendantsOf(stack.launcher.pid);
    if (killsWatchdog) process.kill(before.find(({ title }) => title.includes('proximity-watchdog')).pid, 'SIGKILL');
    await stack.launcher.stop('SIGKILL');
    if (!killsWatchdog) await waitFor(() => expect(survivorsOf(before.filter(isNotWatchdog))).toEqual([]));

    await stack.restart();
    await waitFor(() => expect(survivorsOf(before.filter(isNotWatchdog))).toEqual([]));
    expect(await ask(stack.storeRedis, 'get', 'launcher-test')).toBe(name);
    expect(fs.readFileSync(path.join(dataDir, 'secret'), 'utf8')).toBe(secret);
  });
});

function isNotWatchdog({ title }) {
  return !title.includes('proximity-watchdog');
}

test.each([
  ['SIGTERM', 'npm start', 1],
  ['SIGINT', 'the process group', -1],
])('%s to %s leaves nothing behind, not even a paused process', async (signal, _target, sign) => {
  const stack = await startStack({ instances: 1, command: ['npm', 'start'], spawnOptions: { detached: true } });
  try {
    const before = descendantsOf(stack.launcher.pid);
    const runDir = stack.paths.root;
    process.kill(stack.pids('session')[0], 'SIGSTOP');
    process.kill(sign * stack.launcher.pid, signal);
    await stack.launcher.exited;
    expect(survivorsOf(before)).toEqual([]);
    expect(fs.existsSync(runDir)).toBe(false);
    expect(stack.logs()).not.toContain('will be restarted');
  } finally {
    await stack.stop();
  }
});

test('a process that fails at start has its cause shown', async () => {
  const dataDir = path.join(scratch, 'damaged');
  fs.mkdirSync(path.join(dataDir, 'store'), { recursive: true });
  fs.writeFileSync(path.join(dataDir, 'store', 'appendonly.aof'), 'not a Redis file\n');
  expect(await failureOf({ PROXIMITY_DATA_DIR: dataDir })).toMatch(/store-redis exited with code 1[^]*Bad file format/);
});

test('an old Node is told which version is needed', async () => {
  const preload = path.join(scratch, 'old-node.cjs');
  fs.writeFileSync(preload, "Object.defineProperty(process.versions, 'node', { value: '20.9.0' });");
  const output = await failureOf({}, [process.execPath, '--require', preload, ...UP.slice(1)]);
  expect(output).toContain('needs Node 20.19 or newer, and this is Node 20.9.0');
});

// For anyone but root, every other test shows this.
(process.getuid() === 0 ? test : test.skip)('an ordinary user can run it, without sbin on PATH', async () => {
  const uid = 54_321;
  const home = path.join(scratch, 'home');
  fs.mkdirSync(home);
  fs.chmodSync(scratch, 0o711);
  const files = fs.readdirSync(ROOT).filter((name) => !['.git', 'data', 'dist'].includes(name));
  // Node itself may be under /root.
  execFileSync('cp', ['-Rp', ...files, process.execPath, home], { cwd: ROOT });
  execFileSync('chown', ['-R', `${uid}:${uid}`, home]);

  const stack = await startStack({
    instances: 1,
    dataDir: path.join(home, 'data'),
    env: { HOME: home, PATH: '/usr/bin:/bin' },
    command: [path.join(home, path.basename(process.execPath)), ...UP.slice(1)],
    spawnOptions: { cwd: home, uid, gid: uid },
  });
  try {
    expect(new Set(descendantsOf(stack.launcher.pid).map((child) => child.uid))).toEqual(new Set([uid]));
    expect((await fetch(stack.url)).status).toBe(200);
    const { token } = await call(stack.url, 'POST', '/api/guests', { body: { name: 'Ada' } });
    const { url } = await call(stack.url, 'POST', '/api/media', { token, body: await phonePhoto() });
    const photo = await fetch(stack.url + url, { headers: { authorization: `Bearer ${token}` } });
    expect([photo.status, photo.headers.get('content-type')]).toEqual([200, 'image/webp']);
  } finally {
    await stack.stop();
  }
});
