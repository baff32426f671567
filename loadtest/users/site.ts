import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { commonRefusals, Refusal, type ErrorBody } from '../../protocol/errors.ts';
import { closed } from './failures.ts';

/** Far fewer than the kernel's range of ports, which it searches ever more slowly as that fills. */
const CONNECTIONS_PER_SOURCE = 5000;
const SOURCES = 250;
/** Requests beyond these wait their turn, and that wait counts in their latency. */
const API_CONNECTIONS = 256;
/** Longer than the server takes to give up on an upload, or to answer a poll. */
const SILENCE_MS = 110_000;

export interface HttpRequest {
  method: string;
  path: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
  /** By default, one that all users share. */
  agent?: http.Agent;
}

/** The server under test, as its clients reach it. */
export class Site {
  readonly url: URL;
  readonly #client: typeof http | typeof https;
  readonly #agent: http.Agent;
  #connections = 0;

  constructor(url: string) {
    this.url = new URL(url);
    this.#client = this.url.protocol === 'https:' ? https : http;
    this.#agent = new this.#client.Agent({ keepAlive: true, maxSockets: API_CONNECTIONS });
  }

  /** Where the next connection comes from. Only Linux has all of 127/8 on its loopback interface. */
  nextSource(): { localAddress?: string; family?: 4 } {
    const source = Math.floor(this.#connections++ / CONNECTIONS_PER_SOURCE) % SOURCES;
    const isLoopback = process.platform === 'linux' && /^(?:localhost|127\.[\d.]+)$/.test(this.url.hostname);
    return isLoopback && source > 0 ? { localAddress: `127.0.0.${source + 1}`, family: 4 } : {};
  }

  /** Connections of one user's own. */
  newAgent(): http.Agent {
    return new this.#client.Agent({ keepAlive: true, ...this.nextSource() });
  }

  /** Gives the body of a success, and otherwise rejects with a `Refusal`. */
  async request({ method, path, headers, body, agent = this.#agent }: HttpRequest): Promise<Buffer> {
    let response: http.IncomingMessage;
    let bytes: Buffer;
    try {
      response = await new Promise((resolve, reject) => {
        const options = { method, headers, agent, timeout: SILENCE_MS };
        const request = this.#client.request(new URL(path, this.url), options, resolve);
        request.on('error', reject).on('timeout', () => request.destroy(commonRefusals.no_answer()));
        request.end(body);
      });
      bytes = await buffer(response);
    } catch (error) {
      throw error instanceof Refusal ? error : closed(error);
    }
    if (response.statusCode! < 300) return bytes;
    throw refusalIn(response.statusCode!, bytes);
  }

  close(): void {
    this.#agent.destroy();
  }
}

function refusalIn(status: number, bytes: Buffer): Refusal {
  const text = bytes.toString();
  if (text.startsWith('{"error":{')) return new Refusal((JSON.parse(text) as { error: ErrorBody }).error);
  // From a proxy, or from Engine.IO.
  const code = status < 500 ? 'invalid' : 'timeout';
  return new Refusal({ code, reason: `http_${status}`, message: `The server answered with status ${status}.` });
}
