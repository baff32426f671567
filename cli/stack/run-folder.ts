import fs from 'node:fs';
import path from 'node:path';

export const RUN_FOLDER_PREFIX = '/tmp/proximity-run-';
const REFRESH_MS = 60 * 60_000;

/** Everything under `private` is for our user alone. nginx's workers can reach the rest. */
export interface RunPaths {
  root: string;
  private: string;
  gateways: string;
  client: string;
  launcherSocket: string;
  liveRedis: string;
  storeRedis: string;
  /** A JSON list of `{role, pid}`, one for each child of the launcher. */
  processes: string;
  nginxConfig: string;
  nginxPid: string;
  nginxSocket: string;
}

export function runPaths(root: string): RunPaths {
  const inPrivate = (name: string): string => path.join(root, 'private', name);
  return {
    root,
    private: inPrivate(''),
    gateways: path.join(root, 'gateways'),
    client: path.join(root, 'client'),
    launcherSocket: inPrivate('launcher.sock'),
    liveRedis: inPrivate('live.sock'),
    storeRedis: inPrivate('store.sock'),
    processes: inPrivate('processes.json'),
    nginxConfig: inPrivate('nginx.conf'),
    nginxPid: inPrivate('nginx.pid'),
    nginxSocket: inPrivate('nginx.sock'),
  };
}

/**
 * The sockets and scratch files of one run. They are in /tmp, not the data folder or TMPDIR, because a socket's path
 * is limited to about 100 bytes, and root's nginx workers cannot enter /root.
 */
export class RunFolder {
  readonly paths = runPaths(fs.mkdtempSync(RUN_FOLDER_PREFIX));
  readonly #refresher = setInterval(() => this.#refresh(), REFRESH_MS);

  constructor() {
    fs.mkdirSync(this.paths.private, { mode: 0o700 });
    fs.mkdirSync(this.paths.gateways, { mode: 0o700 });
  }

  gatewaySocket(id: number): string {
    return path.join(this.paths.gateways, `${id}.sock`);
  }

  remove(): void {
    clearInterval(this.#refresher);
    fs.rmSync(this.paths.root, { recursive: true, force: true });
  }

  /** Systems delete what has lain untouched in /tmp for some days. The client's ETags need the old modified times. */
  #refresh(): void {
    try {
      for (const name of fs.readdirSync(this.paths.root, { recursive: true, encoding: 'utf8' })) {
        const file = path.join(this.paths.root, name);
        fs.utimesSync(file, new Date(), fs.statSync(file).mtime);
      }
    } catch (error) {
      console.error(`Could not refresh ${this.paths.root}: ${(error as Error).message}`);
    }
  }
}
