import fs from 'node:fs';
import path from 'node:path';
import { storageFolders } from '../../runtime/storage.ts';
import type { ProcessSpec } from './managed-process.ts';
import type { RunFolder } from './run-folder.ts';

export interface Build {
  serverDir: string;
  clientDir: string;
}

export interface StackOptions {
  build: Build;
  programs: { nginx: string; redis: string };
  run: RunFolder;
  dataDir: string;
  secret: string;
  instances: Record<string, number>;
}

/** Intake stops first, so that each tier can finish its work through those after it. */
const STOP_TIER = { edge: 0, service: 1, switch: 2, redis: 3 };

/**
 * With a process for each role the cores are shared already, and the collector's helper threads only add work. A small
 * young generation keeps its pauses short. A gateway's heap is nearly all connections, and left alone V8 would keep as
 * much again in garbage; its young generation must fit in the room to grow, or every collection becomes a full one.
 */
function nodeFlags(role: string): string[] {
  const own = role === 'gateway' ? ['--heap-growing-percent=40'] : [];
  return ['--single-threaded-gc', `--max-semi-space-size=${role === 'session' || role === 'gateway' ? 4 : 8}`, ...own];
}

export function builtRoles({ serverDir }: Build): string[] {
  const files = fs.readdirSync(path.join(serverDir, 'roles'));
  return files.filter((file) => !file.endsWith('.worker.js')).map((file) => path.basename(file, '.js'));
}

function redisSpecs({ programs, run: { paths }, dataDir }: StackOptions): ProcessSpec[] {
  // Each works in its current folder, which spares the data folder's path from Redis's quoting rules.
  const redis = (role: string, cwd: string, unixsocket: string, own: Record<string, string>): ProcessSpec => {
    const config = { port: '0', unixsocket, unixsocketperm: '600', save: '', 'maxmemory-policy': 'noeviction', ...own };
    const args = Object.entries(config).flatMap(([name, value]) => [`--${name}`, value]);
    // Redis refuses to start in a locale that is not installed.
    return { role, command: programs.redis, args, cwd, env: { LC_ALL: 'C' }, ipc: false, stopTier: STOP_TIER.redis };
  };
  return [
    redis('live-redis', paths.private, paths.liveRedis, { appendonly: 'no' }),
    redis('store-redis', path.join(dataDir, 'store'), paths.storeRedis, { appendonly: 'yes', appendfsync: 'always' }),
  ];
}

function nginxSpec({ programs, run: { paths }, dataDir }: StackOptions): ProcessSpec {
  // With a relative prefix, root's workers reach stored files without passing through the private folders above them.
  const args = ['-p', './', '-c', paths.nginxConfig, '-e', 'stderr'];
  return {
    role: 'nginx',
    command: programs.nginx,
    args,
    cwd: storageFolders(dataDir).root,
    env: {},
    staleSocket: paths.nginxSocket,
    ipc: false,
    stopTier: STOP_TIER.edge,
  };
}

function roleSpecs(role: string, count: number, { build, run, dataDir, secret }: StackOptions): ProcessSpec[] {
  const spec = (stopTier: number, own: NodeJS.ProcessEnv = {}): ProcessSpec => ({
    role,
    command: process.execPath,
    args: [...nodeFlags(role), path.join(build.serverDir, 'roles', `${role}.js`)],
    env: {
      ...process.env,
      NODE_ENV: 'production',
      PROXIMITY_LIVE_REDIS: run.paths.liveRedis,
      PROXIMITY_STORE_REDIS: run.paths.storeRedis,
      PROXIMITY_SECRET: secret,
      PROXIMITY_DATA_DIR: dataDir,
      ...own,
    },
    ipc: true,
    stopTier,
  });

  if (role === 'switch') return [spec(STOP_TIER.switch, { PROXIMITY_SWITCH_WORKERS: String(count) })];
  return Array.from({ length: count }, (_, index) => {
    if (role !== 'gateway') return spec(STOP_TIER.service);
    const id = index + 1;
    return spec(STOP_TIER.edge, { PROXIMITY_GATEWAY_ID: String(id), PROXIMITY_GATEWAY_SOCKET: run.gatewaySocket(id) });
  });
}

/** Every process of the system. They may start in any order, since each waits for what it needs. */
export function planStack(options: StackOptions): ProcessSpec[] {
  const roles = Object.entries(options.instances).flatMap(([role, count]) => roleSpecs(role, count, options));
  return [...redisSpecs(options), ...roles, nginxSpec(options)];
}
