import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Deployment, ProcessOptions, SeriesContext, Stack } from '../scenario.ts';
import { Child, freePort, isAccepting } from './children.ts';

/** What the CLI hands in. */
export interface Host extends Pick<SeriesContext, 'rootDir' | 'serverDir' | 'ensurePrograms'> {
  loadtestDir: string;
}

/** The name of our own stack's launcher, whose processes go by their own names. */
export const STACK = 'Proximity';

/** Owns all that one series starts. */
export class Workspace {
  readonly context: SeriesContext;
  readonly #children: Child[] = [];
  readonly #closers: (() => unknown)[] = [];
  #isClosed = false;

  constructor(host: Host, { signal, log }: Pick<SeriesContext, 'signal' | 'log'>, deployment?: Deployment) {
    const tempDir = mkdtempSync(path.join(os.tmpdir(), 'proximity-load-'));
    this.#closers.push(() => rmSync(tempDir, { recursive: true, force: true }));
    this.context = {
      rootDir: host.rootDir,
      serverDir: host.serverDir,
      ensurePrograms: host.ensurePrograms,
      signal,
      log,
      tempDir,
      freePort,
      script: (name) => path.join(host.loadtestDir, `${name}.process.js`),
      onClose: (close) => void this.#closers.push(close),
      startStack: async (options) => deployment ?? (await this.#startStack(options)),
      startProcess: async (options) => {
        const child = this.#start(options);
        const { listensOn } = options;
        await child.waitUntil(() => (listensOn ? isAccepting(listensOn) : Boolean(child.process.pid)), signal);
        return child.process;
      },
    };
  }

  get running(): Child[] {
    return this.#children.filter((child) => !child.hasEnded && child.process.pid);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const close of this.#closers.splice(0).reverse()) {
      try {
        await close();
      } catch (error) {
        this.context.log(`Cleaning up failed: ${(error as Error).message}`);
      }
    }
  }

  #start(options: ProcessOptions): Child {
    if (this.#isClosed) throw new Error(`${options.name} was started after its series had closed.`);
    const child = new Child(options);
    this.#children.push(child);
    this.#closers.push(() => child.stop());
    return child;
  }

  async #startStack({ instances = '', env }: Parameters<SeriesContext['startStack']>[0] = {}): Promise<Stack> {
    const { rootDir, tempDir, signal } = this.context;
    // Here, where a question about installing them can be seen and answered.
    await this.context.ensurePrograms({ nginx: 'nginx', redis: 'redis' });
    const port = await freePort();
    const token = randomBytes(24).toString('hex');
    // nginx's workers may run as another user, who must be able to reach the photos.
    const dataDir = `${tempDir}-${port}`;
    this.#closers.push(() => rmSync(dataDir, { recursive: true, force: true }));
    const launcher = this.#start({
      name: STACK,
      command: process.execPath,
      args: [path.join(rootDir, 'cli/proximity.cjs'), 'up'],
      env: {
        PROXIMITY_HOST: '127.0.0.1',
        PROXIMITY_PORT: String(port),
        PROXIMITY_DATA_DIR: dataDir,
        PROXIMITY_INSTANCES: instances,
        PROXIMITY_RATE_LIMITS: 'off',
        PROXIMITY_LOADTEST_TOKEN: token,
        ...env,
      },
    });
    await launcher.waitUntil(() => launcher.output.includes('Proximity is running at'), signal);
    return { url: `http://127.0.0.1:${port}`, dataDir, token };
  }
}
