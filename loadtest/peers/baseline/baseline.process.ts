// The baseline's one Node process. Users and sessions are in its memory, which is cheaper than any store.
import { createServer } from 'node:http';
import express from 'express';
import { Redis } from 'ioredis';
import { Server, type ServerOptions } from 'socket.io';
import { events } from '../../../protocol/catalog.ts';
import { parse } from '../../../protocol/fields.ts';
import { newId } from '../../../runtime/token.ts';
import { loadPackage } from '../packages.ts';
import { serveChat } from './chat.ts';
import { Nearby } from './nearby.ts';
import { refusalOf, type BaselineOptions, type User } from './parts.ts';
import { redisPlaces, tile38Places } from './places.ts';

/** Longer than nginx keeps an idle connection, so that nginx is the one to close it. */
const KEEP_ALIVE_MS = 75_000;

const options = JSON.parse(process.argv[2]!) as BaselineOptions;
const connect = (address: string): Redis => new Redis(address, { enableAutoPipelining: true });
const live = connect(options.live);
const store = connect(options.store);
const users = new Map<string, User>();
const sessions = new Map<unknown, User>();
const nearby = new Nearby(options.tile38 ? tile38Places(options.tile38) : redisPlaces(live), users);

const app = express();
app.get('/readyz', async (_request, response) => {
  await Promise.all([live.ping(), store.ping()]);
  response.json({ ready: true });
});
app.post('/api/guests', express.json(), (request, response) => {
  try {
    const user = { id: newId(), name: parse(events['guest:create'].input, request.body).name };
    const token = newId() + newId();
    users.set(user.id, user);
    sessions.set(token, user);
    response.status(201).json({ token, user });
  } catch (error) {
    response.status(400).json({ error: refusalOf(error).body });
  }
});

const { createAdapter } = loadPackage<{ createAdapter(publisher: Redis, subscriber: Redis): ServerOptions['adapter'] }>(
  options.packagesDir,
  '@socket.io/redis-adapter',
);
const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, app);
const io = new Server(server, { serveClient: false, adapter: createAdapter(live, connect(options.live)) });

io.use((socket, next) => next(sessions.has(socket.handshake.auth.token) ? undefined : new Error('unauthorized')));
io.on('connection', (socket) => {
  const user = sessions.get(socket.handshake.auth.token)!;
  void socket.join(user.id);
  nearby.serve(socket, user);
  serveChat(socket, user, store, users);
});

server.listen({ path: options.socket, backlog: 4096, readableAll: true, writableAll: true });
await nearby.poll();
