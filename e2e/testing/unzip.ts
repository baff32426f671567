import { Uint8ArrayReader, Uint8ArrayWriter, ZipReader } from '@zip.js/zip.js';

/** A zip file's contents by path, with their checksums verified. */
export async function unzip(bytes: Uint8Array) {
  const reader = new ZipReader(new Uint8ArrayReader(new Uint8Array(bytes)), {
    checkSignature: true,
    useWebWorkers: false,
  });
  const files: Record<string, Buffer> = {};
  for (const entry of await reader.getEntries())
    files[entry.filename] = Buffer.from(await entry.getData(new Uint8ArrayWriter()));
  return files;
}
