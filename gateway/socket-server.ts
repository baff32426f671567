import { randomBytes } from 'node:crypto';
import type { Server as HttpServer } from 'node:http';
import { Server, type Socket } from 'socket.io';
import { commonRefusals, isRetryable, type Refusal } from '../protocol/errors.ts';
import { CONNECTIONS_PER_USER } from '../protocol/limits.ts';
import type { Stamp } from '../protocol/stamp.ts';
import type { Bus } from '../runtime/bus/bus.ts';
import type { RateLimiter } from '../runtime/rate-limiter.ts';
import { credentialOf, type Credential } from '../runtime/token.ts';
import { Connection } from './connection.ts';
import type { Connections } from './connections.ts';
import { addressOf, checkSession, type Credentials } from './credentials.ts';
import type { Feeds } from './feeds.ts';
import { parser, readRequest } from './packets.ts';
import type { SocketRequests } from './socket-requests.ts';

/** Above `REQUEST_MAX_BYTES` a packet is refused with an error. Above this, it ends the connection. */
const TRANSPORT_MAX_BYTES = 1024 * 1024;

interface Parts {
  bus: Bus;
  limiter: RateLimiter;
  credentials: Credentials;
  connections: Connections;
  feeds: Feeds;
  requests: SocketRequests;
}

/** A session check under way. It is stale once something has happened that the answer may not reflect. */
interface Check {
  user: string;
  stale: boolean;
}

/** Admits sockets that have a live session, and hands their requests on. */
export function createSocketServer(server: HttpServer, gatewayId: number, parts: Parts): Server {
  const { bus, limiter, credentials, connections, feeds, requests } = parts;
  const io = new Server(server, {
    parser,
    serveClient: false,
    maxHttpBufferSize: TRANSPORT_MAX_BYTES,
    connectTimeout: 15_000,
    pingInterval: 25_000,
    pingTimeout: 15_000,
  });
  io.engine.generateId = (): string => `${gatewayId}.${randomBytes(15).toString('base64url')}`;

  const checks = new Set<Check>();
  bus.hear('session:changed', ({ user }) => {
    for (const check of checks) check.stale ||= check.user === user;
  });
  bus.on('break', () => {
    for (const check of checks) check.stale = true;
  });

  async function freshStamp(credential: Credential): Promise<Stamp> {
    const check = { user: credential.user, stale: false };
    checks.add(check);
    let stamp: Stamp;
    try {
      stamp = await checkSession(bus, credential);
      await connections.expect(stamp.user);
      setImmediate(() => connections.release(stamp.user));
    } finally {
      checks.delete(check);
    }
    return check.stale ? freshStamp(credential) : stamp;
  }

  async function admit(socket: Socket): Promise<Connection> {
    const { auth, headers } = socket.handshake;
    const credential = credentialOf(auth.token ?? credentials.tokenIn(headers));
    if (!credential) throw commonRefusals.no_session();
    const stamp = await freshStamp(credential);
    if (limiter.limits(stamp) && connections.of(stamp.user).length >= CONNECTIONS_PER_USER) {
      throw commonRefusals.too_many_connections({ retryAfterMs: 30_000 });
    }
    return new Connection(socket, credential, addressOf(headers), stamp);
  }

  // Socket.IO would take any number of CONNECT packets on one transport. Each would cost a check and a listener.
  const asked = new WeakSet<Socket['conn']>();
  io.use((socket, next) => {
    if (asked.has(socket.conn)) return socket.conn.close();
    asked.add(socket.conn);
    admit(socket).then(
      (connection) => {
        socket.data = connection;
        next();
      },
      ({ body }: Refusal) => {
        // The stock client never retries after a refusal, only after a closed transport.
        if (isRetryable(body) && body.code !== 'rate_limited') socket.conn.close();
        else next(Object.assign(new Error(body.code), { data: body }));
      },
    );
  });

  io.on('connection', (socket) => {
    const connection = socket.data as Connection;
    connections.add(connection);
    socket.conn.on('data', (packet: unknown) => {
      const request = connection.open ? readRequest(packet) : undefined;
      if (request) void requests.handle(connection, request);
    });
    socket.on('disconnect', () => {
      feeds.drop(connection);
      connections.remove(connection);
    });
  });
  return io;
}
