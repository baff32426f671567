import type { EventName, Push, PushName, Reply, Sent } from '../../protocol/catalog.ts';
import { commonRefusals, Refusal, type ErrorBody } from '../../protocol/errors.ts';
import type { RadiusMeters } from '../../protocol/limits.ts';
import { closed } from './failures.ts';
import { OPEN_LINE, type Line, type Transport } from './lines.ts';
import type { Site } from './site.ts';

/** Both are the web client's. */
const CONNECT_TIMEOUT_MS = 20_000;
export const ACK_TIMEOUT_MS = 7000;

export type Ack = { ok: true } | { ok: false; error: ErrorBody };

function within<Result>(timeoutMs: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(commonRefusals.no_answer()), timeoutMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** One device of a simulated user. It speaks Socket.IO's wire format, and parses only the pushes that it listens to. */
export class User {
  readonly id: string;
  readonly token: string;
  /** How many of its connections have ended. */
  drops = 0;
  readonly #site: Site;
  readonly #listeners = new Map<string, (body: never) => void>();
  /** Each is called without an acknowledgement if the connection ends first. */
  readonly #waiting = new Map<number, (ack?: Ack) => void>();
  #line: Line | undefined;
  #admitted = false;
  #nextAck = 0;

  constructor(site: Site, id: string, token: string) {
    this.#site = site;
    this.id = id;
    this.token = token;
  }

  /** Does nothing while connected. */
  async connect(transport: Transport = 'websocket'): Promise<void> {
    if (this.#admitted) return;
    const admission = new Promise<void>((resolve, reject) => {
      const end = (refusal: Refusal): void => {
        reject(refusal);
        if (this.#line === line) this.drop();
      };
      const onPacket = (packet: string): void => {
        if (this.#line !== line) return;
        if (packet.startsWith('42')) this.#hear(packet);
        else if (packet.startsWith('43')) this.#settle(packet);
        else if (packet === '2') line.send('3');
        else if (packet.startsWith('0')) line.send(`40${JSON.stringify({ token: this.token })}`);
        else if (packet.startsWith('40')) {
          this.#admitted = true;
          resolve();
        } else if (packet.startsWith('44')) {
          const { data } = JSON.parse(packet.slice(2)) as { data?: ErrorBody };
          end(data ? new Refusal(data) : commonRefusals.no_session());
        } else if (packet === '41' || packet === '1') end(closed());
      };
      const line = OPEN_LINE[transport](this.#site, { onPacket, onClose: (cause) => end(closed(cause)) });
      this.#line = line;
    });
    await within(CONNECT_TIMEOUT_MS, admission).catch((error: unknown) => {
      this.drop();
      throw error;
    });
  }

  drop(): void {
    if (this.#admitted) this.drops++;
    this.#line?.cut();
    this.#line = undefined;
    this.#admitted = false;
    for (const settle of this.#waiting.values()) settle();
    this.#waiting.clear();
  }

  /** Replaces the listener to that push, or removes it. */
  on<Name extends PushName>(name: Name, listener: ((body: Push<Name>) => void) | undefined): void {
    if (listener) this.#listeners.set(name, listener);
    else this.#listeners.delete(name);
  }

  /** `call` without a promise or a timer, for thousands a second. */
  emit<Name extends EventName>(name: Name, input: Sent<Name>, onAck: (ack?: Ack) => void): void {
    if (!this.#admitted) return onAck();
    this.#waiting.set(this.#nextAck, onAck);
    this.#line!.send(`42${this.#nextAck++}["${name}",${JSON.stringify(input)}]`);
  }

  /** Rejects with a `Refusal`. */
  async call<Name extends EventName>(name: Name, input: Sent<Name>): Promise<Reply<Name>> {
    const ack = await within(ACK_TIMEOUT_MS, new Promise<Ack | undefined>((settle) => this.emit(name, input, settle)));
    if (!ack) throw closed();
    if (!ack.ok) throw new Refusal(ack.error);
    return ack as Reply<Name>;
  }

  /** Connects, shows itself in a cell and watches, as the web client does. Gives the first list. */
  async lookAround(cell: string, radius: RadiusMeters, auto?: true): Promise<Push<'nearby:update'>> {
    await this.connect();
    const listener = this.#listeners.get('nearby:update') as ((body: Push<'nearby:update'>) => void) | undefined;
    const list = new Promise<Push<'nearby:update'>>((resolve) => {
      this.on('nearby:update', (update) => {
        this.on('nearby:update', listener);
        listener?.(update);
        resolve(update);
      });
    });
    try {
      await this.call('location:set', { cell, auto });
      await this.call('nearby:watch', { radius });
      return await within(ACK_TIMEOUT_MS, list);
    } catch (error) {
      // Only a new connection is sure to start with a whole list.
      this.drop();
      this.on('nearby:update', listener);
      throw error;
    }
  }

  /** An object is sent as JSON. */
  fetch(method: string, path: string, body?: object): Promise<Buffer> {
    const headers = { authorization: `Bearer ${this.token}` };
    return this.#site.request({ method, path, headers, body: Buffer.isBuffer(body) ? body : JSON.stringify(body) });
  }

  #hear(packet: string): void {
    const listener = this.#listeners.get(packet.slice('42["'.length, packet.indexOf('"', '42["'.length)));
    listener?.((JSON.parse(packet.slice(2)) as [string, never])[1]);
  }

  #settle(packet: string): void {
    const start = packet.indexOf('[');
    const number = Number(packet.slice(2, start));
    const settle = this.#waiting.get(number);
    this.#waiting.delete(number);
    settle?.((JSON.parse(packet.slice(start)) as [Ack])[0]);
  }
}

export function jsonOf<Name extends EventName>(body: Buffer): Reply<Name> {
  return JSON.parse(body.toString()) as Reply<Name>;
}
