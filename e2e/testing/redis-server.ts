import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Redis } from 'ioredis';
import { freePort } from './launcher.ts';
import { waitFor } from './wait-for.ts';

export type RedisKind = 'single Redis' | 'Redis Cluster';

/** Service tests run on each of these. */
export const REDIS_KINDS: RedisKind[] = ['single Redis', 'Redis Cluster'];

/** A Redis of one's own that saves nothing, or a Cluster of one node. `client` talks to it directly. */
export async function startRedis(kind: RedisKind = 'single Redis') {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'proximity-redis-'));
  const port = await freePort();
  const clustered = kind === 'Redis Cluster';
  const options = { port, dir, bind: '127.0.0.1', save: '' };
  const clusterOptions = {
    'cluster-enabled': 'yes',
    'cluster-port': await freePort(),
    'cluster-announce-ip': '127.0.0.1',
  };
  const flags = Object.entries({ ...options, ...(clustered && clusterOptions) });
  const server = spawn(
    process.env.PROXIMITY_TEST_REDIS_SERVER,
    flags.flatMap(([name, value]) => [`--${name}`, String(value)]),
    { stdio: 'ignore' },
  );
  const client = new Redis(port, '127.0.0.1', { retryStrategy: () => 20, maxRetriesPerRequest: null });
  client.on('error', () => undefined);
  await client.ping();
  if (clustered) {
    await client.call('CLUSTER', 'ADDSLOTSRANGE', 0, 16_383);
    await waitFor(async () => (await client.cluster('INFO')).includes('cluster_state:ok'));
  }
  return {
    address: `redis${clustered ? '+cluster' : ''}://127.0.0.1:${port}`,
    client,
    async stop() {
      client.disconnect();
      server.kill('SIGKILL');
      await once(server, 'exit');
      fs.rmSync(dir, { recursive: true, force: true });
    },
  };
}
