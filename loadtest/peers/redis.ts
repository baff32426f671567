import path from 'node:path';
import type { SeriesContext } from '../scenario.ts';

const PERSISTENCE = {
  live: ['--appendonly', 'no'],
  store: ['--appendonly', 'yes', '--appendfsync', 'always'],
};

/** Starts a Redis that is set up as Proximity's own of that kind, and gives the path of its socket. */
export async function startRedis(context: SeriesContext, kind: keyof typeof PERSISTENCE): Promise<string> {
  const { redis } = await context.ensurePrograms({ redis: 'redis' });
  const socket = path.join(context.tempDir, `${kind}.sock`);
  await context.startProcess({
    name: `${kind}-redis`,
    command: redis,
    args: ['--port', '0', '--unixsocket', socket, '--unixsocketperm', '600', '--save', '', ...PERSISTENCE[kind]],
    env: { LC_ALL: 'C' },
    cwd: context.tempDir,
    listensOn: socket,
  });
  return socket;
}
