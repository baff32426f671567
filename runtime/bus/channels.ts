import type { Log } from '../log.ts';
import { connectRedis, type RedisClient } from '../redis.ts';

/** How much may be on its way to Redis. Past it messages are dropped, which their receivers notice as a gap. */
const MAX_UNCONFIRMED_BYTES = 32 * 1024 * 1024;

const channelOf = (instance: string): string => `bus:${instance}`;

/** One Redis channel for each instance, sharded on a Cluster. A message arrives at most once. */
export class Channels {
  /** The sending connection, which takes ordinary commands too. */
  readonly redis: RedisClient;
  readonly #subscriber: RedisClient;
  #unconfirmedBytes = 0;

  static async connect(address: string, log: Log): Promise<Channels> {
    const connect = (): Promise<RedisClient> => connectRedis(address, log, { batched: false });
    return new Channels(...(await Promise.all([connect(), connect()])));
  }

  private constructor(redis: RedisClient, subscriber: RedisClient) {
    this.redis = redis;
    this.#subscriber = subscriber;
  }

  get usable(): boolean {
    return (
      this.redis.status === 'ready' &&
      this.#subscriber.status === 'ready' &&
      this.#unconfirmedBytes < MAX_UNCONFIRMED_BYTES
    );
  }

  async listen(instance: string, onMessage: (message: Buffer) => void): Promise<void> {
    const subscriber = this.#subscriber;
    const sharded = subscriber.isCluster;
    subscriber.on(sharded ? 'smessageBuffer' : 'messageBuffer', (_: Buffer, message: Buffer) => onMessage(message));
    await (sharded ? subscriber.ssubscribe(channelOf(instance)) : subscriber.subscribe(channelOf(instance)));
  }

  /** Resolves to false where it is certain that nobody listened. Rejects where it is not known. */
  async send(instance: string, message: string | Buffer): Promise<boolean> {
    if (this.#unconfirmedBytes >= MAX_UNCONFIRMED_BYTES) throw new Error('Redis is not keeping up');
    this.#unconfirmedBytes += message.length;
    try {
      const channel = channelOf(instance);
      const { redis } = this;
      return (await (redis.isCluster ? redis.spublish(channel, message) : redis.publish(channel, message))) !== 0;
    } finally {
      this.#unconfirmedBytes -= message.length;
    }
  }

  reconnect(): void {
    if (this.#subscriber.status === 'ready') this.#subscriber.disconnect(true);
  }

  close(): void {
    this.redis.disconnect();
    this.#subscriber.disconnect();
  }
}
