import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { signalGroup } from './managed-process.ts';
import { RUN_FOLDER_PREFIX, type RunFolder, type RunPaths, runPaths } from './run-folder.ts';
import { isListening } from './sockets.ts';

const LEFTOVER_TIMEOUT_MS = 20_000;

/** The content of `run.json`: which launcher has the data folder, and where its sockets are. */
interface Claim {
  pid: number;
  runDir: string;
  /** Tells the folder that was claimed from a copy of it. */
  inode: string;
}

function readIfPresent(file: string): string | undefined {
  try {
    return fs.readFileSync(file, 'utf8');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    throw error;
  }
}

/** Makes the file appear whole, or not at all if there is one already. */
function createWhole(file: string, content: string): boolean {
  const draft = `${file}.${process.pid}`;
  fs.writeFileSync(draft, content, { mode: 0o600, flush: true });
  try {
    fs.linkSync(draft, file);
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  } finally {
    fs.rmSync(draft);
  }
}

/** Stops what a killed launcher left. Each is known by its private socket, since a bare pid may have been reused. */
async function stopLeftovers(paths: RunPaths): Promise<void> {
  for (const deadline = Date.now() + LEFTOVER_TIMEOUT_MS; Date.now() < deadline; await sleep(50)) {
    const hasNginx = await isListening(paths.nginxSocket);
    const nginxPid = Number(readIfPresent(paths.nginxPid));
    if (hasNginx && nginxPid > 1) signalGroup(nginxPid, 'SIGKILL');
    const hasRedis = await Promise.all(
      [paths.liveRedis, paths.storeRedis].map((socket) => isListening(socket, 'SHUTDOWN NOSAVE\r\n')),
    );
    if (!hasNginx && !hasRedis.includes(true)) return;
  }
  throw new Error(`Redis or nginx from an earlier run will not stop. Its sockets are in ${paths.private}.`);
}

function prepare(dataDir: string): void {
  try {
    fs.mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    // A folder that holds other things, or is another user's, is not ours to close. What we put in it is private.
    const isOurs = fs.statSync(dataDir).uid === process.getuid?.() && fs.readdirSync(dataDir).length === 0;
    if (isOurs) fs.chmodSync(dataDir, 0o700);
    for (const folder of ['logs', 'store']) fs.mkdirSync(path.join(dataDir, folder), { recursive: true, mode: 0o700 });
    fs.accessSync(path.join(dataDir, 'store'), fs.constants.W_OK);
  } catch (error) {
    const reason = (error as Error).message;
    throw new Error(`Cannot use the data folder ${dataDir} (${reason}). Choose another with PROXIMITY_DATA_DIR.`, {
      cause: error,
    });
  }
}

/**
 * Makes this launcher the folder's only user, and gives the function that lets it go. A claim counts for as long as
 * its launcher listens on its socket, so it ends with the process, however that dies.
 */
export async function claimDataFolder(dataDir: string, run: RunFolder): Promise<() => void> {
  prepare(dataDir);
  const server = net.createServer((socket) => socket.destroy()).unref();
  await once(server.listen(run.paths.launcherSocket), 'listening');

  const file = path.join(dataDir, 'run.json');
  const { dev, ino } = fs.statSync(dataDir, { bigint: true });
  const ours: Claim = { pid: process.pid, runDir: run.paths.root, inode: `${dev}:${ino}` };
  while (!createWhole(file, JSON.stringify(ours))) {
    const text = readIfPresent(file);
    const theirs = JSON.parse(text || '{}') as Partial<Claim>;
    if (theirs.runDir && path.resolve(theirs.runDir).startsWith(RUN_FOLDER_PREFIX) && theirs.inode === ours.inode) {
      const paths = runPaths(theirs.runDir);
      if (await isListening(paths.launcherSocket)) {
        throw new Error(
          `The data folder ${dataDir} is in use by another Proximity (process ${theirs.pid}). ` +
            'Stop that one, or choose another folder with PROXIMITY_DATA_DIR.',
        );
      }
      await stopLeftovers(paths);
      fs.rmSync(paths.root, { recursive: true, force: true });
    }
    // Another launcher may have taken over while we waited.
    if (readIfPresent(file) === text) fs.rmSync(file, { force: true });
  }
  return () => {
    fs.rmSync(file, { force: true });
    server.close();
  };
}

/** The secret that all roles share, made on the first start. */
export function loadSecret(dataDir: string): string {
  const file = path.join(dataDir, 'secret');
  if (!fs.existsSync(file)) createWhole(file, `${randomBytes(32).toString('base64url')}\n`);
  return fs.readFileSync(file, 'utf8').trim();
}
