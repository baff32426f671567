import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { type Stack, startStack, waitFor } from './testing/index.ts';
import { descendantsOf } from './testing/processes.ts';

let stack: Stack;
beforeAll(async () => {
  stack = await startStack({ instances: 'gateway=2' });
});
afterAll(() => stack.stop());

// A connection that is kept open would be cut when a test reloads nginx.
const get = (route: string, init: RequestInit = {}) =>
  fetch(stack.url + route, { ...init, headers: { connection: 'close', ...init.headers } });
const POLLING = '/socket.io/?EIO=4&transport=polling';
const openPolling = async () => JSON.parse((await (await get(POLLING)).text()).slice(1)).sid;

async function gatewaysReached() {
  const sids = await Promise.all(Array.from({ length: 12 }, openPolling));
  return [...new Set(sids.map((sid) => sid.split('.')[0]))].sort();
}

/** Puts a server of the test's own in place of the gateways' sockets, for the length of one check. */
async function withGateways(handler: http.RequestListener | undefined, check: () => Promise<void>, ids = [1, 2]) {
  const sockets = ids.map((id) => path.join(stack.paths.gateways, `${id}.sock`));
  for (const socket of sockets) fs.renameSync(socket, `${socket}.real`);
  const servers = handler
    ? sockets.map((file) => http.createServer(handler).listen({ path: file, writableAll: true }))
    : [];
  try {
    // New workers hold none of the connections that the old ones keep open to the real gateways.
    const [master] = stack.pids('nginx');
    const old = descendantsOf(master).map(({ pid }) => pid);
    process.kill(master, 'SIGHUP');
    await waitFor(() => descendantsOf(master).every(({ pid }) => !old.includes(pid)));
    await check();
  } finally {
    for (const server of servers) server.close().closeAllConnections();
    for (const socket of sockets) fs.renameSync(`${socket}.real`, socket);
  }
}

test('the page is served compressed for every client route, and is always revalidated', async () => {
  const page = await (await get('/')).text();
  for (const route of ['/', '/index.html', '/chats/someone', '/assets']) {
    const response = await get(route);
    expect(await response.text()).toBe(page);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'cache-control': 'no-cache',
      'content-encoding': 'gzip',
      'content-type': 'text/html; charset=utf-8',
    });
  }
});

test('hashed assets are compressed and cached for good, and a missing one is not', async () => {
  const [script] = /\/assets\/[\w-]+\.js/.exec(await (await get('/')).text());
  expect(Object.fromEntries((await get(script)).headers)).toMatchObject({
    'cache-control': 'public, max-age=31536000, immutable',
    'content-encoding': 'gzip',
    'content-type': 'text/javascript; charset=utf-8',
    vary: 'Accept-Encoding',
  });
  const missing = await get('/assets/missing.js');
  expect([missing.status, missing.headers.get('cache-control')]).toEqual([404, null]);
});

test.each(['/', '/assets/missing.js', '/api/me'])('%s carries the security headers', async (route) => {
  const { headers } = await get(route);
  const policy = headers.get('content-security-policy');
  expect(policy).toContain("default-src 'self';");
  expect(policy).toContain(`connect-src 'self' ws://127.0.0.1:${stack.port} wss://127.0.0.1:${stack.port};`);
  expect(policy).not.toMatch(/unsafe|\*/);
  expect(headers.get('x-content-type-options')).toContain('nosniff');
  expect(headers.get('server')).toBe('nginx');
});

test('a request that offers an upgrade to h2c is answered as any other', async () => {
  const [response] = await once(
    http.get(`${stack.url}/readyz`, { headers: { connection: 'Upgrade', upgrade: 'h2c' } }),
    'response',
  );
  expect(response.resume().statusCode).toBe(200);
});

test('localhost reaches it', async () => {
  expect((await fetch(`http://localhost:${stack.port}/readyz`)).status).toBe(200);
});

test('new sessions are spread over the gateways, and each polls its own', async () => {
  expect(await gatewaysReached()).toEqual(['1', '2']);
  for (const sid of await Promise.all(Array.from({ length: 12 }, openPolling))) {
    const response = await get(`${POLLING}&sid=${sid}`, { method: 'POST', body: '6' });
    expect([response.status, await response.text()]).toEqual([200, 'ok']);
  }
});

test('a body over 64 MB is refused at once, as JSON', async () => {
  const headers = { 'content-length': 64 * 2 ** 20 + 1 };
  const request = http.request(`${stack.url}/api/photo.png`, { method: 'POST', headers });
  request.flushHeaders();
  const [response] = await once(request, 'response');
  expect([response.statusCode, response.headers['content-type']]).toEqual([413, 'application/json']);
  expect(await json(response)).toMatchObject({ error: { code: 'too_large', reason: 'request_too_large' } });
  request.destroy();
});

test('a body of 64 MB streams to the gateway, which sees its start before its end is sent', async () => {
  let sawStart;
  const started = new Promise((resolve) => (sawStart = resolve));
  const countBytes = async (request, response) => {
    let bytes = 0;
    for await (const chunk of request) {
      bytes += chunk.length;
      sawStart();
    }
    response.end(String(bytes));
  };
  await withGateways(countBytes, async () => {
    const half = Buffer.alloc(32 * 2 ** 20);
    const headers = { 'content-length': 2 * half.length };
    const request = http.request(`${stack.url}/api/upload`, { method: 'POST', headers, agent: false });
    const answered = once(request, 'response');
    request.write(half);
    await Promise.race([started, answered]);
    request.end(half);
    expect(await json((await answered)[0])).toBe(2 * half.length);
  });
});

test('with one gateway down, new sessions go to the other', () =>
  withGateways(undefined, async () => expect(await gatewaysReached()).toEqual(['2']), [1]));

test('with every gateway down, the answer is that nothing was done', () =>
  withGateways(undefined, async () => {
    for (const response of [await get('/readyz'), await get('/api/guests', { method: 'POST', body: '{}' })]) {
      expect(response.status).toBe(503);
      expect(await response.json()).toMatchObject({ error: { code: 'unavailable', reason: 'service_down' } });
    }
  }));

test('when a gateway dies holding a write, the answer is that it may have been done', () =>
  withGateways(
    (request) => request.socket.destroy(),
    async () => {
      const response = await get('/api/guests', { method: 'POST', body: '{}' });
      expect(response.status).toBe(504);
      expect(await response.json()).toMatchObject({ error: { code: 'timeout', reason: 'no_answer' } });
    },
  ));

test('a client cannot choose the address or scheme that the gateway sees', () =>
  withGateways(
    (request, response) => response.end(JSON.stringify(request.headers)),
    async () => {
      const headers = { 'x-real-ip': '192.0.2.1', 'x-forwarded-for': '192.0.2.1', 'x-forwarded-proto': 'https' };
      expect(await (await get('/api/headers', { headers })).json()).toMatchObject({
        host: `127.0.0.1:${stack.port}`,
        'x-real-ip': '127.0.0.1',
        'x-forwarded-for': '127.0.0.1',
        'x-forwarded-proto': 'http',
      });
    },
  ));

test('failed requests leave no address or URL in the log', () =>
  withGateways(undefined, async () => {
    expect((await get('/assets/private-word.js')).status).toBe(404);
    expect((await get('/api/private-word')).status).toBe(503);
    expect(stack.logs('nginx')).not.toMatch(/127\.0\.0\.1|private-word/);
  }));
