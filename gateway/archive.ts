import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { TextReader, ZipWriter } from '@zip.js/zip.js';
import type { Response } from 'express';
import type { Reply } from '../protocol/catalog.ts';
import type { ArchiveOptions } from '../protocol/spec.ts';
import type { Stamp } from '../protocol/stamp.ts';
import type { ExportFile, UserDataRole } from '../protocol/subjects/user-data.ts';
import type { Bus } from '../runtime/bus/bus.ts';
import type { Storage } from '../runtime/storage.ts';

type PagedEvent = `${UserDataRole}:export`;

interface Parts {
  bus: Bus;
  storage: Storage;
}

/**
 * Streams a zip file of `first` and of every page of the events in `more`, at the pace at which it is read. A failure
 * midway cuts the connection before the zip's directory, so neither the download nor the file looks whole.
 */
export async function sendArchive(
  { bus, storage }: Parts,
  { fileName, more }: ArchiveOptions,
  first: ExportFile[],
  caller: Stamp | undefined,
  response: Response,
): Promise<void> {
  const page = (name: string, cursor?: string): Promise<Reply<PagedEvent>> =>
    bus.request(name as PagedEvent, { cursor }, { caller });
  // Asked before the first byte is sent, so that a role which is down gives a proper error.
  const firstPages = await Promise.all(more.map((name) => page(name)));

  async function* files(): AsyncGenerator<ExportFile> {
    yield* first;
    for (const [index, name] of more.entries()) {
      let current = firstPages[index]!;
      yield* current.files;
      while (current.cursor !== undefined) {
        current = await page(name, current.cursor);
        yield* current.files;
      }
    }
  }

  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  async function write(): Promise<void> {
    const zip = new ZipWriter(writable, { useWebWorkers: false });
    for await (const file of files()) {
      if ('storageKey' in file) {
        // Images are compressed already.
        await zip.add(file.path, Readable.toWeb(await storage.read(file.storageKey)), { level: 0 });
      } else {
        await zip.add(file.path, new TextReader(JSON.stringify(file.json, undefined, 2)));
      }
    }
    await zip.close();
  }

  response.attachment(fileName);
  // It rejects when the client leaves, which also stops `write`.
  const sent = pipeline(Readable.fromWeb(readable), response).catch(() => undefined);
  try {
    await write();
    await sent;
  } catch (error) {
    if (response.destroyed) return;
    response.destroy();
    throw error;
  }
}
