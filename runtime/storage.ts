import { randomUUID } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { Readable } from 'node:stream';
import type { RoleSettings } from './settings.ts';

/** Holds files that are on their way. The media service clears away whatever stays here. */
export const INCOMING = 'incoming';

export interface StoredFile {
  key: string;
  writtenAtMs: number;
}

/** Where files are kept. A key is a path of ids, such as `photos/<user>/<id>.webp`, and a folder is the start of one. */
export interface Storage {
  /** The file appears whole or not at all. Once this resolves it is on disk, unless it is under `INCOMING`. */
  write(key: string, content: Uint8Array | AsyncIterable<Uint8Array>): Promise<void>;
  /** Rejects if there is no such file. */
  read(key: string): Promise<Readable>;
  /** The files directly in a folder. */
  list(folder: string): Promise<StoredFile[]>;
  /** Removes a file, or a folder with all that it holds. It need not exist. */
  remove(key: string): Promise<void>;
}

/**
 * nginx's workers may run as another user, so all that is in `root` is readable by anyone who gets there. Only our own
 * user can pass `gate`, and nginx is started inside it.
 */
export const STORAGE_MODES = { gate: 0o700, folder: 0o711, file: 0o644 };

export function storageFolders(dataDir: string): { gate: string; root: string } {
  const gate = path.join(dataDir, 'media');
  return { gate, root: path.join(gate, 'files') };
}

const KEY_PART = /^[\w-][\w.-]*$/;

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

async function syncFolder(folder: string): Promise<void> {
  const handle = await fs.open(folder, 'r');
  await handle.sync().finally(() => handle.close());
}

class FolderStorage implements Storage {
  readonly #gate: string;
  readonly #root: string;

  constructor(dataDir: string) {
    ({ gate: this.#gate, root: this.#root } = storageFolders(dataDir));
  }

  async write(key: string, content: Uint8Array | AsyncIterable<Uint8Array>): Promise<void> {
    const file = this.#pathOf(key);
    const draft = this.#pathOf(`${INCOMING}/${randomUUID()}.draft`);
    // Flushing a large upload would hold up the store's own writes to the same disk.
    const flush = !key.startsWith(`${INCOMING}/`);
    await Promise.all([this.#makeFolder(path.dirname(draft)), this.#makeFolder(path.dirname(file))]);
    try {
      await fs.writeFile(draft, content, { flush });
      await fs.chmod(draft, STORAGE_MODES.file);
      await fs.rename(draft, file);
    } catch (error) {
      await fs.rm(draft, { force: true });
      throw error;
    }
    if (flush) await syncFolder(path.dirname(file));
  }

  async read(key: string): Promise<Readable> {
    return (await fs.open(this.#pathOf(key))).createReadStream();
  }

  async list(folder: string): Promise<StoredFile[]> {
    const files: StoredFile[] = [];
    for (const name of (await fs.readdir(this.#pathOf(folder)).catch(unlessMissing)) ?? []) {
      const stats = KEY_PART.test(name) && (await fs.stat(this.#pathOf(`${folder}/${name}`)).catch(unlessMissing));
      if (stats && stats.isFile()) files.push({ key: `${folder}/${name}`, writtenAtMs: stats.mtimeMs });
    }
    return files;
  }

  async remove(key: string): Promise<void> {
    await fs.rm(this.#pathOf(key), { recursive: true, force: true });
  }

  #pathOf(key: string): string {
    if (!key.split('/').every((part) => KEY_PART.test(part))) throw new Error('That is not a storage key.');
    return path.join(this.#root, key);
  }

  async #makeFolder(folder: string): Promise<void> {
    const isGate = folder === this.#gate;
    const mode = isGate ? STORAGE_MODES.gate : STORAGE_MODES.folder;
    const stats = await fs.stat(folder).catch(unlessMissing);
    if (stats && (stats.mode & 0o777) === mode) return;
    if (!isGate) await this.#makeFolder(path.dirname(folder));
    await fs.mkdir(folder, { recursive: true, mode });
    // The umask has had its say on the mode.
    await fs.chmod(folder, mode);
    await syncFolder(path.dirname(folder));
  }
}

export function openStorage(settings: Pick<RoleSettings, 'PROXIMITY_DATA_DIR'>): Storage {
  return new FolderStorage(settings.PROXIMITY_DATA_DIR);
}
