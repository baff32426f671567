import fs from 'node:fs';
import path from 'node:path';
import { STORAGE_MODES, storageFolders } from '../../runtime/storage.ts';

/** Makes the folder that nginx works in: closed from outside, and readable from within. */
export function prepareMediaFolder(dataDir: string): void {
  const { gate, root } = storageFolders(dataDir);
  fs.mkdirSync(root, { recursive: true, mode: STORAGE_MODES.gate });
  fs.chmodSync(gate, STORAGE_MODES.gate);
  if ((fs.statSync(root).mode & 0o777) === STORAGE_MODES.folder) return;
  // It is new, or a copy that has lost its modes. The root comes last, so that a start cut short is made up for.
  for (const name of [...fs.readdirSync(root, { recursive: true, encoding: 'utf8' }), '']) {
    const file = path.join(root, name);
    fs.chmodSync(file, fs.statSync(file).isDirectory() ? STORAGE_MODES.folder : STORAGE_MODES.file);
  }
}
