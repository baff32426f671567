import type { Socket } from 'socket.io';
import type { Stamp } from '../protocol/stamp.ts';
import type { Credential } from '../runtime/token.ts';
import { outletOf, type Outlet } from './outlet.ts';
import type { Packet } from './packets.ts';

/** A request that the gateway can send again. */
export interface Retained {
  name: string;
  input: unknown;
  issuedAt: number;
}

/** An emptied slot keeps its time, to turn away an older request whose reply comes later. */
export type Slot = Retained | Pick<Retained, 'issuedAt'>;

/** One signed-in socket. */
export class Connection {
  readonly credential: Credential;
  readonly address: string;
  /** By slot. Made on first use, since most connections are idle. */
  retained: Map<string, Slot> | undefined;
  readonly #socket: Socket;
  readonly #outlet: Outlet;
  #stamp!: Stamp;
  #stampJson!: string;

  constructor(socket: Socket, credential: Credential, address: string, stamp: Stamp) {
    this.#socket = socket;
    this.#outlet = outletOf(socket);
    this.credential = credential;
    this.address = address;
    this.restamp(stamp);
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

  write(packet: Packet): void {
    if (this.open) this.#outlet.write(packet);
  }

  /** Tells the client that its session is over, so that it does not come back with it. */
  dismiss(): void {
    this.#socket.disconnect(true);
  }
}
