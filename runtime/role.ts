import { Bus } from './bus/bus.ts';
import { createLog, type Log } from './log.ts';
import { connectRedis, type RedisClient } from './redis.ts';
import { repeat } from './repeat.ts';
import { readSettings, roleSettings, type RoleSettings } from './settings.ts';
import { openStoreFormat } from './store-format.ts';

/** What a gateway or a service is given. Whatever it opens through this is closed for it. */
export interface RoleContext {
  bus: Bus;
  log: Log;
  settings: RoleSettings;
  /** While a connection made here is down, the role refuses requests as `unavailable`. */
  connect(server: 'live' | 'store'): Promise<RedisClient>;
  /** Runs a task with a pause between runs, until the role stops. */
  every(pauseMs: number, task: () => void | Promise<void>): void;
  /** Runs once the role is on the bus. */
  onStart(task: () => void | Promise<void>): void;
  /** Runs first when the role stops, while the bus still works. */
  onStop(task: () => void | Promise<void>): void;
}

/** Registers a role's handlers. Events start to arrive once it has finished. */
export type SetUp = (context: RoleContext) => void | Promise<void>;

export interface Running {
  /** Stops intake, finishes the work in hand, then disconnects. A second call is harmless. */
  stop(): Promise<void>;
}

export async function startRole(role: string, setUp: SetUp, settings: RoleSettings): Promise<Running & { bus: Bus }> {
  const log = createLog(role, settings.PROXIMITY_LOG_LEVEL);
  const clients: RedisClient[] = [];
  const starts: (() => unknown)[] = [];
  const stops: (() => unknown)[] = [];
  const bus = await Bus.connect(role, settings.PROXIMITY_LIVE_REDIS, log, () =>
    clients.every((client) => client.status === 'ready'),
  );

  async function connect(server: 'live' | 'store'): Promise<RedisClient> {
    const address = server === 'live' ? settings.PROXIMITY_LIVE_REDIS : settings.PROXIMITY_STORE_REDIS;
    const client = await connectRedis(address, log);
    clients.push(client);
    // A write whose answer went down with the connection may have happened without being announced.
    client.on('ready', () => bus.announceLoss());
    if (server === 'store') await openStoreFormat(client);
    return client;
  }

  await setUp({
    bus,
    log,
    settings,
    connect,
    every: (pauseMs, task) => starts.push(() => stops.push(repeat(pauseMs, log, task))),
    onStart: (task) => starts.push(task),
    onStop: (task) => stops.push(task),
  });
  await bus.join();
  for (const task of starts) await task();
  log.info({ instance: bus.id }, 'Started');

  async function stop(): Promise<void> {
    for (const task of stops) await task();
    await bus.close();
    for (const client of clients) client.disconnect();
  }
  let stopping: Promise<void> | undefined;
  return { bus, stop: () => (stopping ??= stop()) };
}

const STOP_TIMEOUT_MS = 5000;

/** Makes this process one instance of a role, until a signal comes or its parent goes. */
export function runProcess(role: string, start: (settings: RoleSettings) => Promise<Running>): void {
  process.title = `proximity:${role}`;
  const fail = (err: unknown): never => {
    createLog(role, 'error').fatal({ err }, err instanceof Error ? err.message : 'Failed');
    process.exit(1);
  };
  process.on('uncaughtException', fail);

  let running: Running | undefined;
  const stop = (): void => {
    setTimeout(() => process.exit(), STOP_TIMEOUT_MS);
    Promise.resolve(running?.stop()).then(() => process.exit(), fail);
  };
  for (const cause of ['SIGINT', 'SIGTERM', 'disconnect']) process.on(cause, stop);
  start(readSettings(roleSettings)).then((started) => (running = started), fail);
}

/** The whole of a service's `main.ts`. */
export function runRole(role: string, setUp: SetUp): void {
  runProcess(role, (settings) => startRole(role, setUp, settings));
}
