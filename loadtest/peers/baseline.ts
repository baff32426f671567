import fs from 'node:fs';
import path from 'node:path';
import type { SeriesContext, Stack } from '../scenario.ts';
import nginxTemplate from './baseline.conf';
import type { BaselineOptions } from './baseline/parts.ts';
import { ensurePackages } from './packages.ts';
import { startRedis } from './redis.ts';

const PACKAGES = ['@socket.io/redis-adapter@8.3.0'];

/** A system that speaks the core of Proximity's public protocol. */
export interface PeerStack {
  name: string;
  start(context: SeriesContext): Promise<Stack>;
}

async function startTile38(context: SeriesContext, command: string): Promise<string> {
  const port = await context.freePort();
  const args = [
    '-h',
    '127.0.0.1',
    '-p',
    String(port),
    '-d',
    path.join(context.tempDir, 'tile38'),
    '--appendonly',
    'no',
  ];
  await context.startProcess({ name: 'tile38', command, args, listensOn: port });
  return `redis://127.0.0.1:${port}`;
}

async function startBaseline(context: SeriesContext, tile38?: string): Promise<Stack> {
  const { tempDir } = context;
  const { nginx } = await context.ensurePrograms({ nginx: 'nginx' });
  const options: BaselineOptions = {
    packagesDir: await ensurePackages(context, PACKAGES),
    socket: path.join(tempDir, 'app.sock'),
    live: await startRedis(context, 'live'),
    store: await startRedis(context, 'store'),
    tile38,
  };
  await context.startProcess({
    name: 'app',
    command: process.execPath,
    args: [context.script('baseline'), JSON.stringify(options)],
    env: { NODE_ENV: 'production' },
    listensOn: options.socket,
  });

  // Root's nginx workers run as another user, who must reach the app's socket.
  if (process.getuid?.() === 0) fs.chmodSync(tempDir, 0o711);
  const port = await context.freePort();
  const config = nginxTemplate.replace('{{app_socket}}', () => options.socket).replace('{{port}}', String(port));
  fs.writeFileSync(path.join(tempDir, 'nginx.conf'), config);
  const args = ['-p', `${tempDir}/`, '-c', 'nginx.conf', '-e', 'stderr'];
  await context.startProcess({ name: 'nginx', command: nginx, args, listensOn: port });
  // It has no limits for a token to lift.
  return { url: `http://127.0.0.1:${port}`, token: '' };
}

/** What a competent team would write instead of Proximity. */
const baseline: PeerStack = { name: 'baseline', start: (context) => startBaseline(context) };

/** Proximity, and with `--peers` the baseline. */
export function comparedStacks(peers: boolean): PeerStack[] {
  return [{ name: 'proximity', start: (context) => context.startStack() }, ...(peers ? [baseline] : [])];
}

/** The baseline, and its variant on Tile38 where `TILE38_BIN` names that server. */
export function nearbyPeers(): PeerStack[] {
  const binary = process.env.TILE38_BIN?.trim();
  if (!binary) return [baseline];
  const start: PeerStack['start'] = async (context) => startBaseline(context, await startTile38(context, binary));
  return [baseline, { name: 'tile38', start }];
}
