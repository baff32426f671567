import type { Writable } from 'node:stream';
import type { Socket } from 'socket.io';
import type { Packet } from './packets.ts';

/** A client that has this much waiting for it is cut off, and catches up when it returns. */
const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

/** Where a connection's packets go, in order. */
export interface Outlet {
  write(packet: Packet): void;
}

const holding: FrameOutlet[] = [];

function flushAll(): void {
  for (const outlet of holding) outlet.flush();
  holding.length = 0;
}

/**
 * Writes finished WebSocket frames to the stream, between those that Engine.IO writes. Everyone gets the same bytes,
 * and what one client is sent in one turn, such as an acknowledgement and its echo, leaves in one system call.
 */
class FrameOutlet implements Outlet {
  readonly #stream: Writable;
  #held: Buffer[] | undefined;

  constructor(stream: Writable) {
    this.#stream = stream;
  }

  write({ frame }: Packet): void {
    if (this.#held) return void this.#held.push(frame);
    this.#held = [frame];
    if (holding.push(this) === 1) process.nextTick(flushAll);
  }

  flush(): void {
    const frames = this.#held!;
    this.#held = undefined;
    if (this.#stream.writableLength > MAX_BACKLOG_BYTES) this.#stream.destroy();
    if (this.#stream.writable) this.#stream.write(frames.length === 1 ? frames[0] : Buffer.concat(frames));
  }
}

/** For a client that began by polling, whose transport may change. */
class EngineOutlet implements Outlet {
  readonly #engine: Socket['conn'];
  #backlogBytes = 0;

  constructor(engine: Socket['conn']) {
    this.#engine = engine;
    // Engine.IO drains only while the transport keeps up.
    engine.on('drain', () => (this.#backlogBytes = 0));
  }

  write({ text }: Packet): void {
    if (this.#backlogBytes > MAX_BACKLOG_BYTES) return this.#engine.close(true);
    this.#backlogBytes += text.length;
    this.#engine.write(text);
  }
}

export function outletOf(socket: Socket): Outlet {
  const direct = socket.conn.transport.name === 'websocket' && !socket.conn.upgraded;
  return direct ? new FrameOutlet(socket.request.socket) : new EngineOutlet(socket.conn);
}
