import { readdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { constants, gzip } from 'node:zlib';

const ALREADY_COMPRESSED = /\.(?:png|jpe?g|webp|avif|woff2|mp3|ogg)$/;

/** Writes `<file>.gz` beside each file, for nginx's `gzip_static`. */
export async function precompress(folder: string): Promise<void> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => entry.isFile() && !ALREADY_COMPRESSED.test(entry.name));
  await Promise.all(
    files.map(async ({ parentPath, name }) => {
      const file = path.join(parentPath, name);
      const compressed = await promisify(gzip)(await readFile(file), { level: constants.Z_BEST_COMPRESSION });
      await writeFile(`${file}.gz`, compressed);
    }),
  );
}
