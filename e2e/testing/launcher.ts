import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';

export const ROOT = path.join(import.meta.dirname, '../..');
export const UP = [process.execPath, 'cli/proximity.cjs', 'up'];

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Runs the launcher with the given settings, and none from the developer's own shell. */
export function launch(env: NodeJS.ProcessEnv, [command, ...args] = UP, options: SpawnOptions = {}) {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('PROXIMITY_'));
  const child = spawn(command, args, {
    cwd: ROOT,
    env: { ...Object.fromEntries(inherited), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
    ...options,
  });
  let output = '';
  const exited = new Promise<number | null>((resolve) => child.on('close', resolve));
  const announced = new Promise<boolean>((resolve) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        output += text;
        if (output.includes('Proximity is running at')) resolve(true);
      });
    }
    void exited.then(() => resolve(false));
  });

  return {
    pid: child.pid,
    exited,
    output: () => output,
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return exited;
    },
    /** Waits for the banner. A launcher that does not get there in time is stopped. */
    async ready(timeoutMs = 50_000) {
      const timer = setTimeout(() => child.kill(), timeoutMs);
      const isReady = await announced;
      clearTimeout(timer);
      if (!isReady) throw new Error(`The launcher never became ready:\n${output}`);
    },
  };
}
