import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import type { SeriesContext } from '../scenario.ts';

const INSTALL_TIMEOUT_MS = 180_000;

/** Gives a folder in the user's cache that holds these `name@version`s, which are no dependencies of the project. */
export async function ensurePackages({ log, signal }: SeriesContext, packages: string[]): Promise<string> {
  const cache = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'proximity');
  const folder = path.join(cache, `peers-${createHash('sha256').update(packages.join()).digest('hex').slice(0, 12)}`);
  if (fs.existsSync(folder)) return folder;

  log(`Installing ${packages.join(' and ')} into ${folder}…`);
  fs.mkdirSync(cache, { recursive: true });
  // The folder appears by one rename, so an interrupted install never passes for a whole one.
  const draft = fs.mkdtempSync(`${folder}.`);
  try {
    const args = ['install', '--prefix', draft, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    await promisify(execFile)('npm', [...args, ...packages], { signal, timeout: INSTALL_TIMEOUT_MS });
    if (!fs.existsSync(folder)) fs.renameSync(draft, folder);
  } finally {
    fs.rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** `Exports` describes the little that is used, since the package's own types are not installed with the project. */
export function loadPackage<Exports>(folder: string, name: string): Exports {
  return createRequire(path.join(folder, 'package.json'))(name) as Exports;
}
