import { createHash, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import { takeSnapshot } from './snapshot.ts';

const MIN_TOKEN_LENGTH = 16;
const LOOPBACK = ['127.0.0.1', '::1', '[::1]', 'localhost'];

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

function answer({ method, url = '', headers }: IncomingMessage, token: string | undefined): [number, object] {
  if (token && !timingSafeEqual(digest(headers.authorization ?? ''), digest(`Bearer ${token}`))) {
    return [401, { error: 'The token is missing or wrong.' }];
  }
  // A web page can point a name of its own at 127.0.0.1.
  if (!token && !LOOPBACK.includes(URL.parse(`http://${headers.host}`)?.hostname ?? '')) {
    return [403, { error: 'Without a token, ask for localhost.' }];
  }
  const asked = URL.parse(url, 'http://localhost');
  if (method !== 'GET' || asked?.pathname !== '/snapshot') return [404, { error: 'Only GET /snapshot is here.' }];
  const roots = asked.searchParams.get('trees')?.split(',').filter(Boolean).map(Number);
  if (roots?.some((pid) => !Number.isInteger(pid))) return [400, { error: '"trees" is a list of process ids.' }];
  return [200, takeSnapshot(roots, asked.searchParams.get('memory') !== 'off')];
}

export async function startAgent(options: { port: number; host?: string; token?: string }): Promise<Server> {
  const { port, token, host = token ? '0.0.0.0' : '127.0.0.1' } = options;
  if (token !== undefined && token.length < MIN_TOKEN_LENGTH) {
    throw new Error(`The profiler's token needs at least ${MIN_TOKEN_LENGTH} characters.`);
  }
  if (!token && !LOOPBACK.includes(host)) throw new Error(`The profiler needs --token to listen on ${host}.`);
  const server = createServer((request, response) => {
    const [status, body] = answer(request, token);
    response.writeHead(status, { 'content-type': 'application/json', 'cache-control': 'no-store' });
    response.end(JSON.stringify(body));
  });
  await once(server.listen(port, host), 'listening');
  return server;
}
