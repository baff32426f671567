import { setTimeout as delay } from 'node:timers/promises';
import type { Log } from '../log.ts';
import { newId } from '../token.ts';
import type { Channels } from './channels.ts';
import { Clock } from './clock.ts';
import { Members, type MembersChange } from './members.ts';
import { Outbox, type Batch } from './outbox.ts';
import { detach, FRAME_MAX_AGE_MS, Reader } from './wire.ts';

const BEAT_MS = 1000;
/** An idle link sends an empty frame one beat after its last lines, which shows their loss, and then this often. */
const IDLE_HEARTBEAT_BEATS = 5;
/** A subscriber can answer pings and still receive nothing. After this many beats without its own echo it reconnects. */
const DEAF_AFTER_BEATS = 3;
const FORGET_AFTER_BEATS = 10;
/** How long a leaving instance listens for frames from those who have not yet heard its goodbye. */
const LEAVE_QUIET_MS = 100;
/** Frames are numbered from 1. This number marks a nudge: "the members have changed", or an echo to oneself. */
const NUDGE = 0;

interface Link {
  peer: string;
  sent: number;
  received: number;
  /** Beats since it last carried lines away. */
  idleBeats: number;
  absentBeats: number;
}

export interface PortListener {
  onFrame(sender: string, lines: Reader, bornAtMs: number): void;
  /** Lines from `sender` were lost or came too late. Without one, this port was taken for dead, or Redis was emptied. */
  onGap(sender?: string): void;
  /** Nobody listened on the receiver's channel, so these lines certainly had no effect. It is no longer a member. */
  onUndelivered(lines: Reader, bornAtMs: number): void;
  onMembers(change: MembersChange): void;
  /** An instance has been gone for long enough to drop what is known of it. */
  onForget?(instance: string): void;
}

/**
 * One process's place on the bus. Lines reach a receiver in the order sent and at most once, and a receiver that
 * missed any is told within a few seconds.
 */
export class Port {
  readonly id: string;
  readonly clock = new Clock();
  readonly members: Members;
  readonly outbox = new Outbox(this.clock, (receiver, batch) => this.#post(receiver, batch));
  readonly #channels: Channels;
  readonly #log: Log;
  readonly #listener: PortListener;
  readonly #encoding: 'utf8' | 'latin1';
  readonly #links = new Map<string, Link>();
  #timer: NodeJS.Timeout | undefined;
  #member = false;
  #beatsUnheard = 0;
  #framesReceived = 0;

  /** A port that only passes payloads on reads them as `latin1`, which leaves their bytes alone at no cost. */
  constructor(role: string, channels: Channels, log: Log, listener: PortListener, encoding: 'utf8' | 'latin1') {
    this.id = `${role}.${newId()}`;
    this.#channels = channels;
    this.#log = log;
    this.#listener = listener;
    this.#encoding = encoding;
    this.members = new Members(channels.redis, this.clock, (change) => listener.onMembers(change));
  }

  get usable(): boolean {
    return this.#channels.usable;
  }

  async join(): Promise<void> {
    await this.#channels.listen(this.id, (message) => this.#receive(message));
    await this.members.refresh(this.id);
    this.#member = true;
    this.#timer = setInterval(() => this.#beat(), BEAT_MS);
    await this.#nudgeAll();
  }

  /** Says goodbye, and goes on working until `isIdle` and no more frames come. */
  async close(isIdle: () => boolean): Promise<void> {
    this.#member = false;
    clearInterval(this.#timer);
    await this.outbox.settled();
    await this.#strike(this.id);
    for (let before = -1; before !== this.#framesReceived || !isIdle();) {
      before = this.#framesReceived;
      await delay(LEAVE_QUIET_MS);
    }
    await this.outbox.settled();
    this.#channels.close();
  }

  #linkTo(peer: string): Link {
    let link = this.#links.get(peer);
    if (!link) {
      link = { peer: detach(peer), sent: 0, received: 0, idleBeats: 0, absentBeats: 0 };
      this.#links.set(link.peer, link);
    }
    return link;
  }

  async #post(receiver: string, { body, bornAtMs }: Omit<Batch, 'lines'>): Promise<void> {
    const link = this.#linkTo(receiver);
    if (body !== '') link.idleBeats = 0;
    const frame = `${this.id}\t${++link.sent}\t${Math.floor(bornAtMs)}${body}`;
    const message = this.#encoding === 'utf8' ? frame : Buffer.from(frame, this.#encoding);
    if (await this.#channels.send(receiver, message).catch(this.#shrug)) return;
    const struck = this.members.all.has(receiver) ? this.#strike(receiver) : undefined;
    this.#listener.onUndelivered(new Reader(body.slice(1)), bornAtMs);
    await struck;
  }

  #receive(message: Buffer): void {
    this.#beatsUnheard = 0;
    const lines = new Reader(message.toString(this.#encoding));
    lines.advance();
    const sender = lines.field();
    const number = Number(lines.field());
    if (number === NUDGE) {
      if (sender !== this.id) this.members.refresh().catch(this.#shrug);
      return;
    }
    this.#framesReceived++;
    const bornAtMs = Number(lines.rest());
    const link = this.#linkTo(sender);
    const inTurn = number === link.received + 1;
    const fresh = this.clock.nowMs() - bornAtMs <= FRAME_MAX_AGE_MS;
    link.received = number;
    link.absentBeats = 0;
    if (fresh) this.#listener.onFrame(link.peer, lines, bornAtMs);
    if (!inTurn || !fresh) this.#listener.onGap(link.peer);
  }

  #beat(): void {
    if (!this.usable) return;
    if (++this.#beatsUnheard > DEAF_AFTER_BEATS) {
      this.#beatsUnheard = 0;
      this.#channels.reconnect();
      return;
    }
    if (this.#beatsUnheard > 1) void this.#nudge(this.id);
    this.#renewLease().catch(this.#shrug);

    for (const link of this.#links.values()) {
      if (this.members.all.has(link.peer)) {
        link.absentBeats = 0;
        if (link.idleBeats++ % IDLE_HEARTBEAT_BEATS === 1) {
          void this.#post(link.peer, { body: '', bornAtMs: this.clock.nowMs() });
        }
      } else if (++link.absentBeats > FORGET_AFTER_BEATS) {
        this.#links.delete(link.peer);
        this.#listener.onForget?.(link.peer);
      }
    }
  }

  async #renewLease(): Promise<void> {
    const { added, struckOff } = await this.members.refresh(this.id);
    if (added && this.#member) this.#listener.onGap();
    if (added || struckOff) await this.#nudgeAll();
  }

  async #strike(instance: string): Promise<void> {
    await this.members.strike(instance).catch(this.#shrug);
    await this.#nudgeAll();
  }

  async #nudgeAll(): Promise<void> {
    await Promise.all(Array.from(this.members.all, (member) => this.#nudge(member)));
  }

  #nudge(member: string): Promise<boolean> {
    return this.#channels.send(member, `${this.id}\t${NUDGE}\t`).catch(this.#shrug);
  }

  /** The next beat makes up for a failed one, and a frame that may be lost shows as a gap at its receiver. */
  readonly #shrug = (err: unknown): true => {
    this.#log.debug({ err }, 'A command of the bus failed');
    return true;
  };
}
