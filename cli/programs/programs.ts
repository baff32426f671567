import { statSync } from 'node:fs';
import path from 'node:path';

export type PackageManager = 'apt' | 'brew' | 'dnf' | 'pacman' | 'apk';

export interface Program {
  name: string;
  /** Command names or absolute paths, best first. */
  candidates: string[];
  /** Its package, where that is not called as apt's is. */
  packages: { apt: string } & Partial<Record<PackageManager, string>>;
}

export const NGINX: Program = { name: 'nginx', candidates: ['nginx'], packages: { apt: 'nginx' } };

export const REDIS: Program = {
  name: 'Redis',
  candidates: ['redis-server', 'valkey-server'],
  packages: { apt: 'redis-server', brew: 'redis', dnf: 'valkey', pacman: 'valkey', apk: 'valkey' },
};

/** Where package managers put programs that an ordinary user's PATH may lack. */
const USUAL_FOLDERS = [
  '/usr/local/sbin',
  '/usr/local/bin',
  '/usr/sbin',
  '/usr/bin',
  '/sbin',
  '/opt/homebrew/bin',
  '/opt/homebrew/sbin',
  '/home/linuxbrew/.linuxbrew/bin',
];

function isFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    // PATH may name folders that are missing or closed to this user.
    return false;
  }
}

export function findProgram(candidates: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter).filter(Boolean), ...USUAL_FOLDERS];
  return candidates.flatMap((name) => folders.map((folder) => path.resolve(folder, name))).find(isFile);
}
