import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProcessOptions } from '../scenario.ts';

const START_TIMEOUT_MS = 180_000;
/** Enough for our launcher to stop its tiers in order. */
const STOP_TIMEOUT_MS = 30_000;
const OUTPUT_TAIL_LENGTH = 3_000;

export async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as net.AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function isAccepting(address: number | string): Promise<boolean> {
  const socket = typeof address === 'number' ? net.connect(address, '127.0.0.1') : net.connect(address);
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

export function nobody(): { uid: number; gid: number } {
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

/** A process that leads its own group, so that Ctrl-C reaches only the master, which then stops it in order. */
export class Child {
  readonly options: ProcessOptions;
  readonly process: ChildProcess;
  /** The end of what it has printed. */
  output = '';
  hasEnded = false;
  readonly #ended: Promise<void>;

  constructor(options: ProcessOptions) {
    const { command, args = [], env, cwd, ipc, unprivileged } = options;
    this.options = options;
    // The operator's own settings could point a test at real data.
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('PROXIMITY_'));
    this.process = spawn(command, args, {
      cwd,
      env: { ...Object.fromEntries(inherited), ...env },
      detached: true,
      stdio: ['ignore', 'pipe', 'pipe', ipc ? 'ipc' : 'ignore'],
      ...(unprivileged && process.getuid?.() === 0 && nobody()),
    });
    const keep = (text: unknown): void => void (this.output = (this.output + String(text)).slice(-OUTPUT_TAIL_LENGTH));
    for (const stream of [this.process.stdout, this.process.stderr]) stream?.on('data', keep);
    const abandon = (): void => void this.process.kill('SIGTERM');
    process.setMaxListeners(process.getMaxListeners() + 1).on('exit', abandon);
    this.#ended = new Promise<void>((resolve) => {
      this.process.on('exit', () => resolve());
      this.process.on('error', (error) => {
        keep(error.message);
        if (!this.process.pid) resolve();
      });
    }).then(() => {
      this.hasEnded = true;
      process.off('exit', abandon).setMaxListeners(process.getMaxListeners() - 1);
      this.#killGroup();
    });
  }

  async waitUntil(isReady: () => boolean | Promise<boolean>, signal: AbortSignal): Promise<void> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    while (!(await isReady())) {
      await sleep(25, undefined, { signal });
      if (this.hasEnded || Date.now() > deadline) {
        throw new Error(`${this.options.name} did not start:\n${this.output.trim()}`);
      }
    }
  }

  async stop(): Promise<void> {
    if (this.hasEnded) return;
    this.process.kill('SIGTERM');
    const timer = setTimeout(() => this.#killGroup(), STOP_TIMEOUT_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  #killGroup(): void {
    try {
      if (this.process.pid) process.kill(-this.process.pid, 'SIGKILL');
    } catch {
      // Nobody is left in the group.
    }
  }
}
