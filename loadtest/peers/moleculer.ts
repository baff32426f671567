import type { BenchMessage } from '../../protocol/subjects/bench.ts';
import { REQUEST_TIMEOUT_MS } from '../../runtime/bus/wire.ts';
import type { System } from '../scenarios/switch/transport.ts';
import { ensurePackages, loadPackage } from './packages.ts';
import { startRedis } from './redis.ts';

/** The newest that run on Node 20. */
const PACKAGES = ['moleculer@0.14.36', 'ioredis@5.11.1'];

interface Broker {
  createService(schema: object): void;
  start(): Promise<void>;
  call(action: string, params: BenchMessage): Promise<BenchMessage>;
  broadcast(event: string, payload: BenchMessage): Promise<unknown>;
}

interface Context {
  params: BenchMessage;
}

export const moleculer: System = {
  async start(context) {
    return { packagesDir: await ensurePackages(context, PACKAGES), server: await startRedis(context, 'live') };
  },

  async connect({ server, packagesDir }, { id, echoes, topic, onNotice }) {
    const { ServiceBroker } = loadPackage<{ ServiceBroker: new (options: object) => Broker }>(
      packagesDir!,
      'moleculer',
    );
    let lastUid = 0;
    const broker = new ServiceBroker({
      nodeID: id,
      // Pipelining sends all the packets of one turn of the event loop in one write.
      transporter: { type: 'Redis', options: { path: server, enableAutoPipelining: true } },
      serializer: 'JSON',
      requestTimeout: REQUEST_TIMEOUT_MS,
      uidGenerator: () => `${id}.${++lastUid}`,
      logger: false,
      metrics: false,
      tracing: false,
      // The caller has validated the message, as for every system.
      validator: false,
    });
    if (echoes) broker.createService({ name: 'bench', actions: { echo: (ctx: Context) => ctx.params } });
    // Moleculer passes a context only to a handler whose parameter is called `ctx`, or which says `context`.
    const handler = (ctx: Context): void => onNotice(ctx.params);
    broker.createService({ name: id, events: { [topic]: { context: true, handler } } });
    await broker.start();
    return {
      request: (message) => broker.call('bench.echo', message),
      publish: (to, message) => void broker.broadcast(to, message),
    };
  },
};
