import { io } from 'socket.io-client';
import type { EventName, Push, PushName, Reply, Sent } from '../../protocol/catalog.ts';
import { commonRefusals, Refusal, type ErrorBody } from '../../protocol/errors.ts';
import { clientRefusals } from './failure.ts';
import type { Platform } from './platform.ts';
import type { Session } from './session.ts';
import { Store } from './store.ts';

/** The server answers within 5 s, so a longer silence means that the line is dead. */
const ACK_TIMEOUT_MS = 7000;
const REFUSED_RETRY_MS = 3000;

type Ack = { ok: true } | { ok: false; error: ErrorBody };

/** What the rest of the core needs of a connection. */
export type Channel = Pick<Connection, 'state' | 'subscribe' | 'request' | 'on'>;

/** The socket. It is open while there is a session, and comes back by itself. */
export class Connection extends Store<{ status: 'connecting' | 'online' | 'offline' }> {
  private readonly socket = io({
    autoConnect: false,
    transports: ['websocket', 'polling'],
    tryAllTransports: true,
    reconnectionDelay: 500,
  });
  private readonly session: Session;

  constructor(session: Session, platform: Platform) {
    super({ status: 'connecting' });
    this.session = session;
    this.socket.on('connect', () => {
      // The profile may have been changed on another device meanwhile.
      if (this.state.status === 'offline') session.check();
      this.set({ status: 'online' });
    });
    this.socket.on('disconnect', () => this.lost());
    this.socket.on('connect_error', () => this.lost());
    session.subscribe(() => this.open());
    platform.onNetworkChange((online) => (online ? this.hurry() : this.socket.io.engine?.close()));
    platform.onVisibilityChange(() => platform.isVisible() && this.hurry());
  }

  /** Rejects with a `Refusal`. Nothing is queued while offline: what was true then may be wrong on return. */
  async request<Name extends EventName>(name: Name, input: Sent<Name>): Promise<Reply<Name>> {
    if (!this.socket.connected) throw clientRefusals.offline();
    const ack = (await this.socket
      .timeout(ACK_TIMEOUT_MS)
      .emitWithAck(name as string, input)
      .catch(() => {
        if (this.socket.connected) this.socket.io.engine.close();
        throw commonRefusals.no_answer();
      })) as Ack;
    if (!ack.ok) throw new Refusal(ack.error);
    return ack as Reply<Name>;
  }

  on<Name extends PushName>(name: Name, listener: (push: Push<Name>) => void): void {
    this.socket.on(name as string, listener);
  }

  private open(): void {
    if (this.session.state.status === 'in' && !this.socket.active) this.socket.connect();
  }

  /** Cuts a backoff short when there is reason to think that the network is back. */
  private hurry(): void {
    if (this.state.status !== 'offline') return;
    this.socket.disconnect();
    this.open();
  }

  private lost(): void {
    // Socket.IO holds back an emit made just as a heartbeat ran out, and would send it on the next connection.
    this.socket.sendBuffer = [];
    this.set({ status: 'offline' });
    if (this.socket.active) return;
    // The server refused or dismissed us, after which Socket.IO does not retry. Most likely the session has ended.
    this.session.check();
    setTimeout(() => this.open(), REFUSED_RETRY_MS);
  }
}
