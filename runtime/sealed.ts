// An upload may still hold its GPS position, so it waits in storage encrypted. The key travels only in the event.
import { createCipheriv, createDecipheriv, randomBytes, randomUUID } from 'node:crypto';
import type { Upload } from '../protocol/fields.ts';
import { INCOMING, type Storage } from './storage.ts';

const CIPHER = 'aes-256-ctr';
/** A key is used once, so its counter can start at zero. */
const COUNTER = Buffer.alloc(16);

export async function writeSealed(storage: Storage, content: AsyncIterable<Buffer>): Promise<Upload> {
  const key = randomBytes(32);
  const name = `${INCOMING}/${randomUUID()}`;
  const cipher = createCipheriv(CIPHER, key, COUNTER);
  async function* encrypted(): AsyncIterable<Buffer> {
    for await (const chunk of content) yield cipher.update(chunk);
  }
  await storage.write(name, encrypted());
  return { name, key: key.toString('base64url') };
}

export async function readSealed(storage: Storage, { name, key }: Upload): Promise<Buffer> {
  const decipher = createDecipheriv(CIPHER, Buffer.from(key, 'base64url'), COUNTER);
  const chunks: Buffer[] = [];
  for await (const chunk of await storage.read(name)) chunks.push(decipher.update(chunk as Buffer));
  return Buffer.concat(chunks);
}
