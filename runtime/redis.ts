import { createHash } from 'node:crypto';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import type { Log } from './log.ts';

export type RedisClient = Redis | Cluster;

const CLUSTER_SCHEME = /^(rediss?)\+cluster:/;

const retryDelayMs = (attempt: number): number => Math.min(25 * attempt, 500);

/**
 * Resolves once Redis answers, however long that takes, and reconnects from then on. A command is sent at most once:
 * it fails at once while the connection is down, and is not repeated afterwards.
 */
export async function connectRedis(address: string, log: Log, { batched = true } = {}): Promise<RedisClient> {
  const each: RedisOptions = {
    autoResendUnfulfilledCommands: false,
    maxRetriesPerRequest: 0,
    socketTimeout: 10_000,
    disableClientInfo: true,
  };
  const whole = { enableOfflineQueue: false, enableAutoPipelining: batched };
  const client = CLUSTER_SCHEME.test(address)
    ? new Cluster([address.replace(CLUSTER_SCHEME, '$1:')], {
        ...whole,
        redisOptions: each,
        shardedSubscribers: true,
        clusterRetryStrategy: retryDelayMs,
      })
    : new Redis(address, { ...whole, ...each, retryStrategy: retryDelayMs });

  let reported = false;
  client.on('ready', () => (reported = false));
  client.on('error', (err: Error) => {
    if (!reported) log.warn({ err }, 'Redis is out of reach');
    reported = true;
  });
  await new Promise((resolve) => client.once('ready', resolve));
  return client;
}

export type Script<Result> = (redis: RedisClient, keys: string[], values: (string | number)[]) => Promise<Result>;

/** Makes a Lua file callable. `Result` is what its header promises. All of its keys share one hash slot. */
export function script<Result>(lua: string): Script<Result> {
  const name = `script${createHash('sha1').update(lua).digest('hex')}`;
  return (redis, keys, values) => {
    if (!(name in redis)) redis.defineCommand(name, { lua });
    const commands = redis as unknown as Record<string, (...all: (string | number)[]) => Promise<Result>>;
    return commands[name]!(keys.length, ...keys, ...values);
  };
}
