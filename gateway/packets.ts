// Socket.IO's packets, read and written so that a reply passes through unparsed and bad input gets an answer.
import { Decoder, Encoder, PacketType } from 'socket.io-parser';
import { Sender } from 'ws';
import { commonRefusals, type ErrorBody } from '../protocol/errors.ts';
import { REQUEST_MAX_BYTES } from '../protocol/limits.ts';

export interface SocketRequest {
  name?: unknown;
  input?: unknown;
  /** The number of the acknowledgement that the client waits for. */
  ack: string | undefined;
  /** Set where the packet could not be read. */
  error?: ErrorBody;
}

const EVENT_HEAD = /^(?:2|5\d{1,9}-)(\d{1,15})?/;

/** Undefined for a packet that is not an event. */
export function readRequest(packet: unknown): SocketRequest | undefined {
  const found = typeof packet === 'string' ? EVENT_HEAD.exec(packet) : null;
  if (!found) return undefined;
  const { 0: head, 1: ack, input: text } = found;
  if (text.length > REQUEST_MAX_BYTES) return { ack, error: commonRefusals.request_too_large().body };
  try {
    const data: unknown = JSON.parse(text.slice(head.length));
    if (Array.isArray(data) && !head.includes('-')) return { ack, name: data[0], input: data[1] };
  } catch {
    // Answered below, like any other packet that is no array of JSON.
  }
  return { ack, error: commonRefusals.malformed().body };
}

/** Leaves events, and their binary attachments, to `readRequest`. The stock decoder hangs up on a bad one. */
class EventlessDecoder extends Decoder {
  override add(packet: unknown): void {
    if (typeof packet === 'string' && !EVENT_HEAD.test(packet)) super.add(packet);
  }
}

export const parser = { Encoder, Decoder: EventlessDecoder };

const ENGINE_MESSAGE = 4;
const TEXT_FRAME = { fin: true, opcode: 1, mask: false };

/** A packet for clients, encoded once however many receive it. */
export class Packet {
  readonly text: string;
  #frame: Buffer | undefined;

  constructor(text: string) {
    this.text = text;
  }

  /** As it stands in a WebSocket's stream. */
  get frame(): Buffer {
    return (this.#frame ??= Buffer.concat(Sender.frame(`${ENGINE_MESSAGE}${this.text}`, TEXT_FRAME)));
  }
}

export function pushPacket(name: string, json: string): Packet {
  return new Packet(`${PacketType.EVENT}["${name}",${json}]`);
}

/** `json` is a reply's object, or an error's. */
export function ackPacket(ack: string, ok: boolean, json: string): Packet {
  const rest = ok ? `true${json === '{}' ? '}' : `,${json.slice(1)}`}` : `false,"error":${json}}`;
  return new Packet(`${PacketType.ACK}${ack}[{"ok":${rest}]`);
}
