import { UNUSED_PHOTO_LIFETIME_MS } from '../../protocol/limits.ts';
import { mediaRefusals, type Media } from '../../protocol/subjects/media.ts';
import type { ExportFile } from '../../protocol/subjects/user-data.ts';
import { script, type RedisClient } from '../../runtime/redis.ts';
import type { Storage } from '../../runtime/storage.ts';
import { newId } from '../../runtime/token.ts';
import addImageLua from './add-image.lua';
import type { Photo } from './convert.ts';
import grantLua from './grant.lua';
import releaseLua from './release.lua';

/**
 * `<owner> <id>`, by when to see whether the image is in use. An entry is made before each step that could leave files
 * without a record, so whatever a crash leaves behind is found.
 */
const DUE = 'media:due';
const BATCH = 200;
const FILE_NAME = /^([\w-]{1,64})(?:\.thumbnail)?\.webp$/;

const addImage = script<0 | 1>(addImageLua);
const grant = script<string | null>(grantLua);
const release = script<0 | 1>(releaseLua);

/** Kept as JSON. `bytes` counts both files. */
interface Image {
  width: number;
  height: number;
  bytes: number;
  at: number;
}

export interface Grant {
  id: string;
  to: string;
  use: string;
}

function keysOf(owner: string): Record<'images' | 'grants' | 'bytes', string> {
  return { images: `media:{${owner}}:images`, grants: `media:{${owner}}:grants`, bytes: `media:{${owner}}:bytes` };
}

const folderOf = (owner: string): string => `photos/${owner}`;
const imageKey = (owner: string, id: string): string => `${folderOf(owner)}/${id}.webp`;
const thumbnailKey = (owner: string, id: string): string => `${folderOf(owner)}/${id}.thumbnail.webp`;
const memberOf = ({ id, to, use }: Grant): string => `${id} ${to} ${JSON.stringify(use)}`;

function mediaOf(owner: string, id: string, { width, height }: Image): Media {
  const path = `/api/media/${owner}/${id}`;
  return { id, url: `${path}.webp`, thumbnailUrl: `${path}.thumbnail.webp`, width, height };
}

/** Each user's images and who may see them: records in the owner's hash slot of the store, and files in storage. */
export class Photos {
  readonly #store: RedisClient;
  readonly #storage: Storage;

  constructor(store: RedisClient, storage: Storage) {
    this.#store = store;
    this.#storage = storage;
  }

  /** A `maxBytes` of 0 sets no limit on what the owner's images take together. */
  async add(owner: string, { image, thumbnail, width, height }: Photo, maxBytes: number): Promise<Media> {
    const id = newId();
    const keys = keysOf(owner);
    const record: Image = { width, height, bytes: image.length + thumbnail.length, at: Date.now() };
    await this.#checkLater(owner, id);
    await Promise.all([
      this.#storage.write(imageKey(owner, id), image),
      this.#storage.write(thumbnailKey(owner, id), thumbnail),
    ]);
    if (await addImage(this.#store, [keys.images, keys.bytes], [id, JSON.stringify(record), maxBytes])) {
      return mediaOf(owner, id, record);
    }
    await this.#release(owner, id);
    throw mediaRefusals.storage_full();
  }

  /** The storage key of an image, for its owner. */
  async ownKey(owner: string, id: string): Promise<string> {
    if (!(await this.#store.hexists(keysOf(owner).images, id))) throw mediaRefusals.no_such_image();
    return imageKey(owner, id);
  }

  /** The storage key behind a URL, if the viewer may have it. */
  async keyFor(viewer: string, owner: string, file: string): Promise<string> {
    const id = FILE_NAME.exec(file)?.[1];
    if (id === undefined || !/^[\w-]{1,64}$/.test(owner)) throw mediaRefusals.no_such_image();
    const { images, grants } = keysOf(owner);
    const found =
      viewer === owner
        ? await this.#store.hexists(images, id)
        : await this.#store.zlexcount(grants, `[${id} ${viewer} `, `(${id} ${viewer}!`);
    if (!found) throw mediaRefusals.no_such_image();
    return `${folderOf(owner)}/${file}`;
  }

  async grant(owner: string, given: Grant): Promise<Media> {
    const { images, grants } = keysOf(owner);
    const json = await grant(this.#store, [images, grants], [given.id, memberOf(given)]);
    if (json === null) throw mediaRefusals.no_such_image();
    return mediaOf(owner, given.id, JSON.parse(json) as Image);
  }

  async revoke(owner: string, given: Grant): Promise<void> {
    await this.#checkLater(owner, given.id);
    await this.#release(owner, given.id, memberOf(given));
  }

  /** Deletes the images that are due and have no grant. Several instances may do so at once. */
  async clearUnused(nowMs: number): Promise<void> {
    let due: string[];
    do {
      due = await this.#store.zrangebyscore(DUE, 0, nowMs, 'LIMIT', 0, BATCH);
      for (const entry of due) {
        const [owner, id] = entry.split(' ') as [string, string];
        if (!(await this.#release(owner, id))) await this.#store.zrem(DUE, entry);
      }
    } while (due.length === BATCH);
  }

  async exportPage(owner: string, cursor = '0'): Promise<{ files: ExportFile[]; cursor?: string }> {
    const [next, found] = await this.#store.hscan(keysOf(owner).images, cursor, 'COUNT', BATCH);
    const ids = found.filter((_, index) => index % 2 === 0);
    const files = ids.map((id) => ({ path: `photos/${id}.webp`, storageKey: imageKey(owner, id) }));
    return next === '0' ? { files } : { files, cursor: next };
  }

  async erase(owner: string): Promise<void> {
    const keys = keysOf(owner);
    const entries = (await this.#store.hkeys(keys.images)).map((id) => `${owner} ${id}`);
    while (entries.length > 0) await this.#store.zrem(DUE, ...entries.splice(-BATCH));
    await this.#store.unlink(keys.images, keys.grants, keys.bytes);
    await this.#storage.remove(folderOf(owner));
  }

  async #checkLater(owner: string, id: string): Promise<void> {
    await this.#store.zadd(DUE, 'NX', Date.now() + UNUSED_PHOTO_LIFETIME_MS, `${owner} ${id}`);
  }

  /** Says whether the image is gone. */
  async #release(owner: string, id: string, member = ''): Promise<boolean> {
    const { images, grants, bytes } = keysOf(owner);
    if (!(await release(this.#store, [images, grants, bytes], [id, member]))) return false;
    await Promise.all([imageKey(owner, id), thumbnailKey(owner, id)].map((key) => this.#storage.remove(key)));
    await this.#store.zrem(DUE, `${owner} ${id}`);
    return true;
  }
}
