import type { IncomingMessage, ServerResponse } from 'node:http';
import { commonRefusals, Refusal } from '../protocol/errors.ts';
import type { Upload } from '../protocol/fields.ts';
import { UPLOADS_PER_USER } from '../protocol/limits.ts';
import type { Log } from '../runtime/log.ts';
import { writeSealed } from '../runtime/sealed.ts';
import type { RoleSettings } from '../runtime/settings.ts';
import { openStorage, type Storage } from '../runtime/storage.ts';

/** An internal location in nginx.conf. */
const STORED_FILES_PATH = '/stored/';
const RETRY_AFTER_MS = 2000;

async function* bodyOf(request: IncomingMessage, maxBytes: number): AsyncIterable<Buffer> {
  let bytes = 0;
  // The request is left open, so that a refusal can still be sent.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw commonRefusals.request_too_large();
    yield chunk;
  }
}

/** Takes in the files of routes with `takesFile`. */
export class Uploads {
  readonly #storage: Storage;
  readonly #log: Log;
  readonly #inHand = new Map<string, number>();

  constructor(settings: RoleSettings, log: Log) {
    this.#storage = openStorage(settings);
    this.#log = log;
  }

  /** Streams the request's body into storage, and keeps it there for as long as `use` runs. */
  async take<Result>(
    request: IncomingMessage,
    { who, limited }: { who: string; limited: boolean },
    maxBytes: number,
    use: (upload: Upload) => Promise<Result>,
  ): Promise<Result> {
    if (Number(request.headers['content-length']) > maxBytes) throw commonRefusals.request_too_large();
    if (limited && (this.#inHand.get(who) ?? 0) >= UPLOADS_PER_USER) {
      throw commonRefusals.too_fast({ retryAfterMs: RETRY_AFTER_MS });
    }
    this.#count(who, 1);
    try {
      const upload = await this.#store(request, maxBytes);
      return await use(upload).finally(() => this.#storage.remove(upload.name));
    } finally {
      this.#count(who, -1);
    }
  }

  async #store(request: IncomingMessage, maxBytes: number): Promise<Upload> {
    try {
      return await writeSealed(this.#storage, bodyOf(request, maxBytes));
    } catch (err) {
      // An unread body would stall the connection before the client reads the refusal.
      request.resume();
      if (err instanceof Refusal) throw err;
      if (!request.socket.destroyed) this.#log.error({ err }, 'An upload could not be stored');
      throw commonRefusals.service_down({ message: 'The upload could not be stored. Try again shortly.' });
    }
  }

  #count(who: string, change: number): void {
    const count = (this.#inHand.get(who) ?? 0) + change;
    if (count > 0) this.#inHand.set(who, count);
    else this.#inHand.delete(who);
  }
}

/** Answers a route with `sendsFile`. nginx puts the file in place of the empty body. */
export function sendStoredFile(response: ServerResponse, reply: object, cacheSeconds: number): void {
  response.setHeader('X-Accel-Redirect', STORED_FILES_PATH + (reply as { storageKey: string }).storageKey);
  response.setHeader('Cache-Control', `private, max-age=${cacheSeconds}`);
  response.end();
}
