import type { BenchMessage } from '../../protocol/subjects/bench.ts';
import { REQUEST_TIMEOUT_MS } from '../../runtime/bus/wire.ts';
import type { Program } from '../scenario.ts';
import type { System } from '../scenarios/switch/transport.ts';
import { ensurePackages, loadPackage } from './packages.ts';

const CLIENT = '@nats-io/transport-node';
/** The newest that runs on Node 20. */
const CLIENT_VERSION = '3.4.0';
const NATS: Program = { name: 'NATS', candidates: ['nats-server'], packages: { apt: 'nats-server' } };
const ECHO_SUBJECT = 'echo';

interface Message {
  data: Uint8Array;
  respond(payload: Uint8Array): void;
}

interface Connection {
  subscribe(subject: string, options: { queue?: string; callback(error: Error | null, message: Message): void }): void;
  request(subject: string, payload: Uint8Array, options: { timeout: number }): Promise<Message>;
  publish(subject: string, payload: Uint8Array): void;
  flush(): Promise<void>;
}

// Buffer's pooled conversions are quicker than the TextEncoder and TextDecoder that the client would use for text.
const encode = (message: BenchMessage): Uint8Array => Buffer.from(JSON.stringify(message));
const decode = ({ data }: Message): BenchMessage =>
  JSON.parse(Buffer.from(data.buffer, data.byteOffset, data.byteLength).toString()) as BenchMessage;

export const nats: System = {
  async start(context) {
    const packagesDir = await ensurePackages(context, [`${CLIENT}@${CLIENT_VERSION}`]);
    const { command } = await context.ensurePrograms({ command: NATS });
    const port = await context.freePort();
    const args = ['--addr', '127.0.0.1', '--port', String(port)];
    await context.startProcess({ name: 'nats-server', command, args, listensOn: port });
    return { server: `127.0.0.1:${port}`, packagesDir };
  },

  async connect({ server, packagesDir }, { echoes, topic, onNotice }) {
    const client = loadPackage<{ connect(options: object): Promise<Connection> }>(packagesDir!, CLIENT);
    // Its manual names both for speed: no stack trace for each request, and callbacks in place of iterators.
    const connection = await client.connect({ servers: server, noAsyncTraces: true });
    const listen = (subject: string, onMessage: (message: Message) => void, queue?: string): void =>
      connection.subscribe(subject, {
        queue,
        callback(error, message) {
          if (error) throw error;
          onMessage(message);
        },
      });
    // Like the others, a responder reads its input and encodes its reply.
    if (echoes) listen(ECHO_SUBJECT, (message) => message.respond(encode(decode(message))), 'responders');
    listen(topic, (message) => onNotice(decode(message)));
    await connection.flush();
    return {
      request: (message) =>
        connection.request(ECHO_SUBJECT, encode(message), { timeout: REQUEST_TIMEOUT_MS }).then(decode),
      publish: (to, message) => connection.publish(to, encode(message)),
    };
  },
};
