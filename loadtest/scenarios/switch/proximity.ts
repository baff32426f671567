import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BENCH_ROLE } from '../../../protocol/subjects/bench.ts';
import { Bus } from '../../../runtime/bus/bus.ts';
import { Clock } from '../../../runtime/bus/clock.ts';
import { Members } from '../../../runtime/bus/members.ts';
import { SWITCH_ROLE } from '../../../runtime/bus/wire.ts';
import { createLog } from '../../../runtime/log.ts';
import { connectRedis } from '../../../runtime/redis.ts';
import { startRedis } from '../../peers/redis.ts';
import type { System } from './transport.ts';

const START_TIMEOUT_MS = 30_000;
const POLL_MS = 25;
const log = createLog(BENCH_ROLE, 'silent');

/** Senders choose a worker as they join, so all the workers must be there first. */
async function awaitWorkers(server: string, count: number, signal: AbortSignal): Promise<void> {
  const redis = await connectRedis(server, log);
  const members = new Members(redis, new Clock(), () => undefined);
  const giveUpAtMs = performance.now() + START_TIMEOUT_MS;
  try {
    while (members.of(SWITCH_ROLE).instances.length < count) {
      if (performance.now() > giveUpAtMs) throw new Error("The switch's workers did not start.");
      await sleep(POLL_MS, undefined, { signal });
      await members.refresh();
    }
  } finally {
    redis.disconnect();
  }
}

export const proximity: System = {
  async start(context, switchWorkers) {
    const server = await startRedis(context, 'live');
    await context.startProcess({
      name: SWITCH_ROLE,
      command: process.execPath,
      // The launcher starts the role with these flags too.
      args: [
        '--single-threaded-gc',
        '--max-semi-space-size=8',
        path.join(context.serverDir, 'roles', `${SWITCH_ROLE}.js`),
      ],
      env: {
        PROXIMITY_SWITCH_WORKERS: String(switchWorkers),
        PROXIMITY_LIVE_REDIS: server,
        PROXIMITY_STORE_REDIS: server,
        PROXIMITY_DATA_DIR: context.tempDir,
        PROXIMITY_SECRET: randomBytes(32).toString('hex'),
      },
      ipc: true,
    });
    await awaitWorkers(server, switchWorkers, context.signal);
    return { server };
  },

  async connect({ server }, { echoes, topic, onNotice }) {
    const bus = await Bus.connect(echoes ? BENCH_ROLE : 'caller', server, log);
    if (echoes) bus.serve('bench:echo', (message) => message);
    bus.hear('bench:notice', onNotice);
    await bus.join();
    bus.subscribe(topic);
    await bus.flushed();
    return {
      request: (message) => bus.request('bench:echo', message),
      publish: (to, message) => bus.notify([to], 'bench:notice', message),
    };
  },
};
