import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { startSwitchWorker } from '../../event-switch/switch-worker.ts';
import { setUpGateway } from '../../gateway/gateway.ts';
import { type SetUp, startRole } from '../../runtime/role.ts';
import { readSettings, roleSettings } from '../../runtime/settings.ts';
import { freePort } from './launcher.ts';
import { enter } from './person.ts';
import { type RedisKind, startRedis } from './redis-server.ts';
import { waitFor } from './wait-for.ts';

export interface SystemOptions {
  redis?: RedisKind;
  /** By role. Two instances of each are started. */
  services?: Record<string, SetUp>;
  gateways?: number;
  env?: Record<string, string>;
}

export type System = Awaited<ReturnType<typeof startSystem>>;

/**
 * Real Redis, with two switch workers, two gateways and the given services inside the test's own process. It starts
 * far faster than the whole stack, and each gateway has its own address.
 */
export async function startSystem({ redis, services = {}, gateways = 2, env }: SystemOptions = {}) {
  const [live, store] = await Promise.all([startRedis(redis), startRedis(redis)]);
  const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), 'proximity-system-'));
  const settings = readSettings(roleSettings, {
    PROXIMITY_LIVE_REDIS: live.address,
    PROXIMITY_STORE_REDIS: store.address,
    PROXIMITY_DATA_DIR: dataDir,
    PROXIMITY_SECRET: 'not a secret '.repeat(3),
    PROXIMITY_RATE_LIMITS: 'off',
    PROXIMITY_LOG_LEVEL: process.env.PROXIMITY_LOG_LEVEL ?? 'error',
    ...env,
  });

  const instances: Record<string, Awaited<ReturnType<typeof startRole>>[]> = {};
  const add = async (role: string, setUp = services[role]) => {
    const instance = await startRole(role, setUp, settings);
    (instances[role] ??= []).push(instance);
    return instance;
  };
  const workers = await Promise.all([startSwitchWorker(settings), startSwitchWorker(settings)]);
  for (const role of Object.keys(services)) await Promise.all([add(role), add(role)]);
  const urls: string[] = [];
  for (let id = 0; id < gateways; id++) {
    const port = await freePort();
    await add('gateway', (context) => setUpGateway(context, { id, listen: { port, host: '127.0.0.1' } }));
    urls.push(`http://127.0.0.1:${port}`);
  }
  const { bus } = await add('test', () => undefined);
  for (const role of Object.keys(services)) await waitFor(() => bus.probe(role, 500));

  const people = [];
  const closePeople = () => people.splice(0).forEach((person) => person.close());
  return {
    live,
    store,
    dataDir,
    settings,
    urls,
    workers,
    instances,
    /** For sending events as another service would. */
    bus,
    add,
    /** A connected guest. Successive ones use different gateways. */
    async enter(name?: string) {
      const person = await enter(urls[people.length % urls.length], name);
      people.push(person);
      return person;
    },
    /** The same user on the next gateway. */
    async secondDevice(person) {
      const device = await person.connectAgain(urls[(urls.indexOf(person.url) + 1) % urls.length]);
      people.push(device);
      return device;
    },
    closePeople,
    async stop() {
      closePeople();
      await Promise.all(Object.values(instances).flatMap((each) => each.map((instance) => instance.stop())));
      await Promise.all(workers.map((worker) => worker.stop()));
      await Promise.all([live.stop(), store.stop()]);
      fs.rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
