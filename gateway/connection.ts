import type { Socket } from 'socket.io';
import type { Stamp } from '../protocol/stamp.ts';
import type { Credential } from '../runtime/token.ts';

/** A client that has this much waiting for it is cut off, and catches up when it returns. */
const MAX_BACKLOG_LENGTH = 4 * 1024 * 1024;

/** A request that the gateway can send again. */
export interface Retained {
  name: string;
  input: unknown;
  issuedAt: number;
}

/** One signed-in socket. */
export class Connection {
  readonly credential: Credential;
  readonly address: string;
  /** By slot. Made on first use, since most connections are idle. */
  retained: Map<string, Retained> | undefined;
  readonly #socket: Socket;
  #stamp!: Stamp;
  #stampJson!: string;
  #backlogLength = 0;

  constructor(socket: Socket, credential: Credential, address: string, stamp: Stamp) {
    this.#socket = socket;
    this.credential = credential;
    this.address = address;
    this.restamp(stamp);
    // Engine.IO drains only while the transport keeps up.
    socket.conn.on('drain', () => (this.#backlogLength = 0));
  }

  get open(): boolean {
    return this.#socket.connected;
  }

  get caller(): Stamp {
    return this.#stamp;
  }

  get callerJson(): string {
    return this.#stampJson;
  }

  restamp(stamp: Stamp): void {
    this.#stamp = stamp;
    this.#stampJson = JSON.stringify(stamp);
  }

  /** Takes an encoded Socket.IO packet. */
  write(packet: string): void {
    if (!this.open) return;
    if (this.#backlogLength > MAX_BACKLOG_LENGTH) return this.#socket.conn.close(true);
    this.#backlogLength += packet.length;
    this.#socket.conn.write(packet);
  }

  /** Tells the client that its session is over, so that it does not come back with it. */
  dismiss(): void {
    this.#socket.disconnect(true);
  }
}
