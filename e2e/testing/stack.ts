import type { SpawnOptions } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { runPaths } from '../../cli/stack/run-folder.ts';
import { freePort, launch, UP } from './launcher.ts';
import { livingProcesses } from './processes.ts';

export interface StackOptions {
  /** As `PROXIMITY_INSTANCES`: `2`, or `'gateway=2,location=1'`. */
  instances?: number | string;
  demo?: boolean;
  rateLimits?: boolean;
  env?: NodeJS.ProcessEnv;
  /** A folder that is given here is kept when the stack stops. */
  dataDir?: string;
  command?: string[];
  spawnOptions?: SpawnOptions;
}

export type Stack = Awaited<ReturnType<typeof startStack>>;

const readJson = (file: string) => JSON.parse(fs.readFileSync(file, 'utf8'));

/** Runs the real launcher on a free port, and resolves when it has printed its banner. */
export async function startStack(options: StackOptions = {}) {
  const { instances = 2, demo = false, rateLimits = false, command = UP } = options;
  const dataDir = options.dataDir ?? fs.mkdtempSync(path.join(os.tmpdir(), 'proximity-test-'));
  const port = await freePort();
  const env = {
    PROXIMITY_PORT: String(port),
    PROXIMITY_DATA_DIR: dataDir,
    PROXIMITY_INSTANCES: String(instances),
    PROXIMITY_RATE_LIMITS: rateLimits ? 'on' : 'off',
    ...options.env,
  };
  const start = () => launch(env, demo ? [...command, '--demo'] : command, options.spawnOptions);
  let launcher = start();
  await launcher.ready();

  const paths = () => runPaths(readJson(path.join(dataDir, 'run.json')).runDir);
  return {
    url: `http://127.0.0.1:${port}`,
    port,
    dataDir,
    get launcher() {
      return launcher;
    },
    /** The run folder, and so each socket's path, is new after `restart()`. */
    get paths() {
      return paths();
    },
    get liveRedis() {
      return paths().liveRedis;
    },
    get storeRedis() {
      return paths().storeRedis;
    },

    /** A role's processes, or those of `nginx`, `live-redis` or `store-redis`. For `switch`, the workers. */
    pids(role: string): number[] {
      const started = readJson(paths().processes).filter((entry) => entry.role === role);
      const pids = started.map(({ pid }) => pid);
      if (role !== 'switch') return pids;
      return livingProcesses()
        .filter(({ parent }) => pids.includes(parent))
        .map(({ pid }) => pid);
    },

    /** One role's log, or all of them with the launcher's own output. */
    logs(role?: string) {
      const read = (file: string) => fs.readFileSync(path.join(dataDir, 'logs', file), 'utf8');
      if (role) return read(`${role}.log`);
      return [launcher.output(), ...fs.readdirSync(path.join(dataDir, 'logs')).map(read)].join('\n');
    },

    /** Stops everything, then starts again on the same port and data. */
    async restart(signal?: NodeJS.Signals) {
      await launcher.stop(signal);
      launcher = start();
      await launcher.ready();
    },

    async stop() {
      await launcher.stop();
      if (!options.dataDir) fs.rmSync(dataDir, { recursive: true, force: true });
    },
  };
}
