import { once } from 'node:events';
import { createServer } from 'node:http';
import type { ListenOptions } from 'node:net';
import { SESSIONS_TOPIC } from '../protocol/subjects/session.ts';
import { RateLimiter } from '../runtime/rate-limiter.ts';
import type { RoleContext } from '../runtime/role.ts';
import { openStorage } from '../runtime/storage.ts';
import { Connections } from './connections.ts';
import { Credentials } from './credentials.ts';
import { deliverPushes } from './deliveries.ts';
import { Feeds } from './feeds.ts';
import { Uploads } from './files.ts';
import { createHttpApp } from './http-app.ts';
import { LoadTestToken } from './load-test-token.ts';
import { Recovery } from './recovery.ts';
import { SocketRequests } from './socket-requests.ts';
import { createSocketServer } from './socket-server.ts';
import { Traffic } from './traffic.ts';

/** Longer than nginx keeps an idle connection, so that it is always nginx that closes one. */
const KEEP_ALIVE_MS = 120_000;
/** A Unix socket refuses at once when its backlog is full. The kernel caps this at `somaxconn`. */
const BACKLOG = 65_535;

export interface GatewayAddress {
  /** Starts every Engine.IO `sid`, which is how nginx sends a polling client back here. */
  id: number;
  listen: ListenOptions;
}

export async function setUpGateway(context: RoleContext, address: GatewayAddress): Promise<void> {
  const { bus, log, settings } = context;
  const limiter = new RateLimiter(settings, await context.connect('live'));
  const credentials = new Credentials(settings.PROXIMITY_SECRET);
  const connections = new Connections(bus);
  const traffic = new Traffic();
  const feeds = new Feeds(bus, traffic);
  const recovery = new Recovery(bus, feeds);
  const requests = new SocketRequests(bus, limiter, feeds, traffic);

  bus.subscribe(SESSIONS_TOPIC);
  deliverPushes(bus, connections, feeds);
  bus.hear('session:changed', ({ user }) => {
    for (const connection of connections.of(user)) void recovery.recover(connection);
  });
  bus.on('break', () => {
    feeds.forgetOpenings();
    recovery.schedule(connections.all());
  });

  const uploads = new Uploads(settings, log);
  const loadTestToken = new LoadTestToken(settings.PROXIMITY_LOADTEST_TOKEN, limiter);
  const server = createServer(
    // nginx ends an upload that stalls. One that is only slow may take as long as it needs.
    { keepAliveTimeout: KEEP_ALIVE_MS, requestTimeout: 0 },
    createHttpApp({ bus, log, limiter, uploads, credentials, loadTestToken, storage: openStorage(settings) }),
  );
  const io = createSocketServer(server, address.id, { bus, limiter, credentials, connections, feeds, requests });

  context.onStart(async () => {
    server.listen({ ...address.listen, backlog: BACKLOG });
    await once(server, 'listening');
  });
  context.onStop(() => {
    recovery.stop();
    server.close();
    // Closing the transports, and not the sockets on them, makes clients reconnect.
    io.engine.close();
  });
}
