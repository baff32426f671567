import { randomBytes } from 'node:crypto';
import type { ExportFile } from '../../protocol/subjects/user-data.ts';
import type { Storage } from '../../runtime/storage.ts';

const folderOf = (owner: string): string => `avatars/${owner}`;

/** An avatar is only a file. Its URL is its storage key, which cannot be guessed and is never used again. */
export class Avatars {
  readonly #storage: Storage;

  constructor(storage: Storage) {
    this.#storage = storage;
  }

  /** Gives its URL. */
  async add(owner: string, image: Uint8Array): Promise<string> {
    const key = `${folderOf(owner)}/${randomBytes(16).toString('base64url')}.webp`;
    await this.#storage.write(key, image);
    return `/${key}`;
  }

  async keepOnly(owner: string, url: string | undefined): Promise<void> {
    for (const { key } of await this.#storage.list(folderOf(owner))) {
      if (`/${key}` !== url) await this.#storage.remove(key);
    }
  }

  async exportAll(owner: string): Promise<ExportFile[]> {
    const files = await this.#storage.list(folderOf(owner));
    return files.map(({ key }) => ({ path: key.replace(folderOf(owner), 'avatars'), storageKey: key }));
  }

  erase(owner: string): Promise<void> {
    return this.#storage.remove(folderOf(owner));
  }
}
