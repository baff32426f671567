// Engine.IO's two transports, with only what a simulated user needs, so that one process can hold many thousands.
import { WebSocket } from 'ws';
import type { Site } from './site.ts';

export type Transport = 'websocket' | 'polling';

/** Carries Engine.IO packets. */
export interface Line {
  send(packet: string): void;
  /** Drops it without a goodbye, as a lost network does. */
  cut(): void;
}

interface Listener {
  onPacket(packet: string): void;
  onClose(cause?: unknown): void;
}

const PATH = '/socket.io/?EIO=4&transport=';
const SEPARATOR = '\x1e';

function openWebSocket(site: Site, { onPacket, onClose }: Listener): Line {
  const options = { perMessageDeflate: false, skipUTF8Validation: true, ...site.nextSource() };
  const socket = new WebSocket(new URL(`${PATH}websocket`, site.url), options);
  socket.on('message', (data) => onPacket((data as Buffer).toString()));
  socket.on('error', onClose).on('close', () => onClose());
  return { send: (packet) => socket.send(packet), cut: () => socket.terminate() };
}

/** As the stock client does, it keeps one GET waiting, and at most one POST in flight. */
function openPolling(site: Site, { onPacket, onClose }: Listener): Line {
  const agent = site.newAgent();
  const outbox: string[] = [];
  let path = `${PATH}polling`;
  let open = true;
  let posting = false;

  async function poll(): Promise<void> {
    while (open) {
      const body = await site.request({ method: 'GET', path, agent });
      for (const packet of body.toString().split(SEPARATOR)) {
        if (packet.startsWith('0')) path += `&sid=${(JSON.parse(packet.slice(1)) as { sid: string }).sid}`;
        onPacket(packet);
      }
    }
  }

  async function post(): Promise<void> {
    posting = true;
    while (open && outbox.length > 0) {
      await site.request({ method: 'POST', path, agent, body: outbox.splice(0).join(SEPARATOR) });
    }
    posting = false;
  }

  poll().catch(onClose);
  return {
    send(packet) {
      outbox.push(packet);
      if (!posting) post().catch(onClose);
    },
    cut() {
      open = false;
      agent.destroy();
    },
  };
}

export const OPEN_LINE = { websocket: openWebSocket, polling: openPolling };
