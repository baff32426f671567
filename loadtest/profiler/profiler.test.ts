import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { get } from 'node:http';
import { startAgent } from './agent.ts';
import { askProfiler } from './client.ts';
import { parsePs } from './processes.ts';

const TOKEN = 'sixteen-characters';
const cleanUps = [];
afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

async function start(options = {}) {
  const server = await startAgent({ port: 0, ...options });
  cleanUps.push(() => server.close());
  return { address: server.address().address, url: `http://127.0.0.1:${server.address().port}` };
}

test("reports a process's CPU and memory under its name, and nothing outside the tree that was asked for", async () => {
  const script = `process.title = 'proximity:burner'; globalThis.held = Buffer.alloc(100e6, 1);
    while (process.cpuUsage().user < 300e3); console.log(); process.stdin.resume();`;
  const child = spawn(process.execPath, ['-e', script]);
  cleanUps.push(() => child.kill());
  await once(child.stdout, 'data');
  const { byName, system } = await askProfiler(await start(), { trees: [child.pid], withMemory: true });
  expect(byName).toMatchObject([{ name: 'proximity:burner', count: 1 }]);
  expect(byName[0].cpuSeconds).toBeGreaterThan(0.25);
  expect(byName[0].memoryBytes).toBeGreaterThan(100e6);
  expect(system.cpuSeconds).toBeGreaterThan(byName[0].cpuSeconds);
});

test('without a token, listens on loopback and answers only to its own name', async () => {
  const { address, url } = await start();
  expect(address).toBe('127.0.0.1');
  const [response] = await once(get(`${url}/snapshot`, { agent: false, headers: { host: 'other.test' } }), 'response');
  expect(response.resume().statusCode).toBe(403);
  await expect(start({ host: '0.0.0.0' })).rejects.toThrow('needs --token');
});

test('with a token, answers only those who give it', async () => {
  const { url } = await start({ host: '127.0.0.1', token: TOKEN });
  const ask = (token) => askProfiler({ url, token }, { trees: [process.pid], withMemory: false });
  await expect(ask(undefined)).rejects.toThrow('--profiler-token');
  await expect(ask(`${TOKEN}!`)).rejects.toThrow('--profiler-token');
  expect((await ask(TOKEN)).processes).toContainEqual(expect.objectContaining({ pid: process.pid }));
  await expect(start({ host: '127.0.0.1', token: 'short' })).rejects.toThrow('at least 16');
});

test('reads the output of ps, without arguments', () => {
  expect(parsePs('  7   1  2048  61:01.50 nginx: worker process\n 8 7 4 1-00:00:02 /bin/node --token x\n')).toEqual([
    { pid: 7, parent: 1, name: 'nginx', cpuSeconds: 3661.5, memoryBytes: 2048 * 1024 },
    { pid: 8, parent: 7, name: 'node', cpuSeconds: 86402, memoryBytes: 4096 },
  ]);
});
