import { EventEmitter } from 'node:events';
import {
  eventSpecs,
  SERVICE_ROLES,
  type Caller,
  type EventName,
  type Input,
  type Notice,
  type NoticeName,
  type Push,
  type PushName,
  type Reply,
} from '../../protocol/catalog.ts';
import { commonRefusals, Refusal, type ErrorBody } from '../../protocol/errors.ts';
import type { EventSpec } from '../../protocol/spec.ts';
import { userTopic, type Stamp } from '../../protocol/stamp.ts';
import type { Log } from '../log.ts';
import { Channels } from './channels.ts';
import type { Clock } from './clock.ts';
import { encode, Handlers, type Call, type Encoded, type Handler } from './handlers.ts';
import { roleOf, type MembersChange } from './members.ts';
import { Pending, type OnReply } from './pending.ts';
import { Port } from './port.ts';
import { hashOf } from './rendezvous.ts';
import { Uplink } from './uplink.ts';
import { Kind, probeName, REQUEST_TIMEOUT_MS, splitTopics, SWITCH_ROLE, type Reader } from './wire.ts';

const SERVICE_DOWN = JSON.stringify(commonRefusals.service_down().body);
const OVERLOADED = JSON.stringify(commonRefusals.overloaded().body);

export interface Envelope {
  caller?: Stamp | undefined;
  /** `caller` as JSON, from a sender that keeps it. */
  callerJson?: string;
  /** The time of the first attempt, where this is a replay. */
  issuedAt?: number;
  /** How long it may wait for other events to share its frame. */
  waitMs?: number;
  timeoutMs?: number;
}

interface BusEvents {
  /** Something published may not have arrived. Whoever keeps a copy of shared state reads it again. */
  break: [];
  /** Instances came or went, so keys may have moved. */
  members: [];
  /** Everything that arrives on a topic, unparsed. `topics` may include some that this process does not hold. */
  published: [topics: string[], name: string, json: string, version: number | undefined];
  /** A feed's difference found no audience. */
  unheard: [topic: string, version: number];
}

/**
 * How a gateway or a service talks to the others, through the switch. Everything arrives at most once, and from one
 * sender in order while the members stay the same. A lost request times out; a lost publication is followed by `break`.
 */
export class Bus extends EventEmitter<BusEvents> {
  readonly id: string;
  readonly clock: Clock;
  readonly #port: Port;
  readonly #uplink: Uplink;
  readonly #pending = new Pending();
  readonly #handlers: Handlers;

  /** While `isAble` is false, every request to this process is refused as `unavailable`. */
  static async connect(role: string, address: string, log: Log, isAble = (): boolean => true): Promise<Bus> {
    return new Bus(role, await Channels.connect(address, log), log, isAble);
  }

  private constructor(role: string, channels: Channels, log: Log, isAble: () => boolean) {
    super();
    this.setMaxListeners(0);
    const listener = {
      onFrame: this.#receive.bind(this),
      onGap: this.#break.bind(this),
      onUndelivered: this.#sendAgain.bind(this),
      onMembers: this.#reviewMembers.bind(this),
    };
    this.#port = new Port(role, channels, log, listener, 'utf8');
    this.id = this.#port.id;
    this.clock = this.#port.clock;
    this.#uplink = new Uplink(this.#port);
    this.#handlers = new Handlers(log, isAble, (line) => this.#uplink.send(line));
    this.#handlers.set(probeName(role), () => ({}));
  }

  /** Becomes a member. Register handlers first. */
  join(): Promise<void> {
    return this.#port.join();
  }

  /** Leaves, answers the requests in hand, and fails those of its own that still wait. */
  async close(): Promise<void> {
    await this.#port.close(() => this.#handlers.idle);
    this.#pending.expire(Infinity);
  }

  /** The handler throws a `Refusal` to say no. Its input has been checked at the gateway. */
  serve<Name extends EventName>(
    name: Name,
    handler: (input: Input<Name>, call: Call<Caller<Name>>) => Reply<Name> | Encoded | Promise<Reply<Name> | Encoded>,
  ): void {
    this.#handlers.set(name, handler as Handler);
  }

  /** Rejects with a `Refusal`. After `unavailable` nothing was done; after `timeout` it may have been. */
  request<Name extends EventName>(name: Name, input: Input<Name>, envelope: Envelope = {}): Promise<Reply<Name>> {
    return this.#parsed((onReply) => this.forward(name, input, envelope, onReply));
  }

  /** `request` for those who pass the reply on unread. `onReply` runs in order with what is published. */
  forward(name: string, input: unknown, envelope: Envelope, onReply: OnReply): void {
    const number = this.#expect(name, onReply, envelope.timeoutMs);
    if (number === undefined) return;
    const { caller } = envelope;
    const spec: EventSpec | undefined = eventSpecs.get(name);
    const key = spec?.key?.(input, caller) ?? caller?.user;
    const keyHash = key === undefined ? number : hashOf(key);
    const issuedAt = envelope.issuedAt ?? this.clock.nextVersion();
    const stamp = envelope.callerJson ?? (caller ? JSON.stringify(caller) : '');
    this.#uplink.send(
      `${Kind.request}\t${name}\t${keyHash}\t${number}\t${this.id}\t${issuedAt}\t${stamp}\t${JSON.stringify(input)}`,
      envelope.waitMs,
    );
  }

  /** Whether an instance of the role answers through the switch. */
  probe(role: string, timeoutMs: number): Promise<boolean> {
    return new Promise((resolve) => this.forward(probeName(role), {}, { timeoutMs }, resolve));
  }

  /** Sends a push to every connection of these users. */
  push<Name extends PushName>(users: string[], name: Name, body: Push<Name> | Encoded): void {
    this.#publish(users.map(userTopic).join(), name, '', encode(body));
  }

  /** Sends a notice once to each process that holds any of the topics. */
  notify<Name extends NoticeName>(topics: string[], name: Name, body: Notice<Name>): void {
    this.#publish(topics.join(), name, '', JSON.stringify(body));
  }

  /** Sends a feed's next difference. With an empty `json` only the version moves on. */
  feed(topic: string, name: PushName, version: number, json: string): void {
    this.#publish(topic, name, String(version), json);
  }

  /** Hears a notice on whichever topics this process holds. */
  hear<Name extends NoticeName>(name: Name, listener: (body: Notice<Name>) => void): void {
    this.on('published', (_topics, published, json) => {
      if (published === name) listener(JSON.parse(json) as Notice<Name>);
    });
  }

  /** A topic holds no comma, tab or line break. Await `flushed` to be sure of everything published from then on. */
  subscribe(topic: string, waitMs = 0): void {
    this.#uplink.subscribe(topic, waitMs);
  }

  unsubscribe(topic: string): void {
    this.#uplink.unsubscribe(topic);
  }

  flushed(): Promise<void> {
    return this.#port.outbox.settled();
  }

  /** Those of the users who have no connection at any living gateway. */
  async findOffline(users: string[]): Promise<string[]> {
    const positions = await this.#parsed<number[]>((onReply) => {
      const number = this.#expect(Kind.findUnheard, onReply);
      if (number !== undefined) this.#uplink.send(`${Kind.findUnheard}\t${number}\t${users.map(userTopic).join()}`);
    });
    return positions.map((position) => users[position]!);
  }

  /** Whether the switch gives this key to this instance. Around a change of members, two may think so, or none. */
  owns(key: string): boolean {
    return this.#port.members.of(roleOf(this.id)).pick(hashOf(key)) === this.id;
  }

  /** Tells every process that something may have happened without being published. */
  announceLoss(): void {
    this.#uplink.send(Kind.gap);
  }

  #publish(topics: string, name: string, version: string, json: string): void {
    this.#uplink.send(`${Kind.publish}\t${topics}\t${name}\t${version}\t${json}`);
  }

  /** Numbers a request, or refuses it before anything is sent. */
  #expect(name: string, onReply: OnReply, timeoutMs = REQUEST_TIMEOUT_MS): number | undefined {
    const { usable } = this.#uplink;
    const number = usable ? this.#pending.add(name, onReply, timeoutMs) : undefined;
    if (number === undefined) onReply(false, usable ? OVERLOADED : SERVICE_DOWN);
    return number;
  }

  #parsed<Result>(send: (onReply: OnReply) => void): Promise<Result> {
    return new Promise((resolve, reject) => {
      send((ok, json) =>
        ok ? resolve(JSON.parse(json) as Result) : reject(new Refusal(JSON.parse(json) as ErrorBody)),
      );
    });
  }

  #receive(worker: string, lines: Reader, bornAtMs: number): void {
    while (lines.advance()) {
      switch (lines.kind()) {
        case Kind.request:
          this.#handlers.handle(lines, bornAtMs);
          break;
        case Kind.reply:
          lines.field();
          this.#pending.settle(Number(lines.field()), lines.field() === '1', lines.rest());
          break;
        case Kind.publish: {
          const topics = splitTopics(lines.field());
          const name = lines.field();
          const version = lines.field();
          this.emit('published', topics, name, lines.rest(), version === '' ? undefined : Number(version));
          break;
        }
        case Kind.unheard:
          this.emit('unheard', lines.field(), Number(lines.rest()));
          break;
        case Kind.askTopics:
          this.#uplink.tellTopics(worker);
          break;
        case Kind.gap:
          this.emit('break');
      }
    }
  }

  /** What a dead worker never took goes to the next. The others have been told the topics already. */
  #sendAgain(lines: Reader, bornAtMs: number): void {
    while (lines.advance()) {
      const kind = lines.kind();
      if (kind === Kind.request || kind === Kind.reply || kind === Kind.publish) {
        this.#uplink.send(lines.line(), 0, bornAtMs);
      }
    }
  }

  #reviewMembers({ joined, left }: MembersChange): void {
    // A new worker asks too, but a topic taken between that answer and this news would never reach it.
    for (const instance of joined) if (roleOf(instance) === SWITCH_ROLE) this.#uplink.tellTopics(instance);
    const regained = this.#uplink.review();
    const isSource = (instance: string): boolean => [SWITCH_ROLE, ...SERVICE_ROLES].includes(roleOf(instance));
    this.emit('members');
    if (regained || left.some((instance) => instance !== this.id && isSource(instance))) this.#break();
  }

  #break(): void {
    this.#uplink.tellTopics();
    this.emit('break');
  }
}
