import type { Writable } from 'node:stream';
import type { Socket } from 'socket.io';
import type { Packet } from './packets.ts';

/** A client that has this much waiting for it is cut off, and catches up when it returns. */
const MAX_BACKLOG_BYTES = 4 * 1024 * 1024;

/** Where a connection's packets go, in order. */
export interface Outlet {
  write(packet: Packet): void;
}

const corked: Writable[] = [];

function uncorkAll(): void {
  for (const stream of corked) stream.uncork();
  corked.length = 0;
}

/**
 * Writes finished WebSocket frames to the stream, between those that Engine.IO writes. Everyone gets the same bytes,
 * and what one client is sent in one turn, such as an acknowledgement and its echo, leaves in one system call.
 */
class FrameOutlet implements Outlet {
  readonly #stream: Writable;

  constructor(stream: Writable) {
    this.#stream = stream;
  }

  write(packet: Packet): void {
    const stream = this.#stream;
    if (stream.writableLength > MAX_BACKLOG_BYTES) stream.destroy();
    if (!stream.writable) return;
    if (stream.writableCorked === 0) {
      stream.cork();
      if (corked.push(stream) === 1) process.nextTick(uncorkAll);
    }
    stream.write(packet.frame);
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
