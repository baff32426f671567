import { roleOf } from './members.ts';
import type { Port } from './port.ts';
import { Kind, SWITCH_ROLE } from './wire.ts';

/** How long a new switch worker is left to learn everyone's topics before traffic moves to it. */
const WARM_UP_MS = 1500;
/** A topic held for too long costs only a few needless copies, so giving it up is worth no wake-up of its own. */
const UNSUBSCRIBE_WAIT_MS = 500;

/**
 * A gateway's or a service's way into the switch. All of its lines go through one worker, which keeps them in order
 * and in one frame. A role's first instance uses the first worker, its second the second, and so on round. That spreads
 * a large system evenly, and spares a small one the waking of two workers. Each worker is told this process's topics.
 */
export class Uplink {
  readonly #port: Port;
  readonly #topics = new Set<string>();
  #worker: string | undefined;
  #warmUp: NodeJS.Timeout | undefined;

  constructor(port: Port) {
    this.#port = port;
  }

  get usable(): boolean {
    return this.#worker !== undefined && this.#port.usable;
  }

  /** Without a worker the line is dropped. Every process counts a time without one as a break. */
  send(line: string, waitMs = 0, bornAtMs?: number): void {
    if (this.#worker !== undefined) this.#port.outbox.add(this.#worker, line, waitMs, bornAtMs);
  }

  subscribe(topic: string, waitMs: number): void {
    if (this.#topics.has(topic)) return;
    this.#topics.add(topic);
    this.#tellAll(`${Kind.subscribe}\t${topic}`, waitMs);
  }

  unsubscribe(topic: string): void {
    if (this.#topics.delete(topic)) this.#tellAll(`${Kind.unsubscribe}\t${topic}`, UNSUBSCRIBE_WAIT_MS);
  }

  /** Tells one worker, or all, every topic held. */
  tellTopics(worker?: string): void {
    const line = `${Kind.topics}\t${[...this.#topics].join()}`;
    if (worker === undefined) this.#tellAll(line, 0);
    else this.#port.outbox.add(worker, line, 0);
  }

  /** Call when the members have changed. Returns true if there was no worker to use, and now there is. */
  review(): boolean {
    const { members, id } = this.#port;
    const workers = members.of(SWITCH_ROLE).instances;
    const place = Math.max(0, members.of(roleOf(id)).instances.indexOf(id));
    const choose = (): void => {
      this.#worker = workers[place % workers.length];
    };
    const before = this.#worker;
    if (before === undefined || !workers.includes(before)) choose();
    clearTimeout(this.#warmUp);
    this.#warmUp = setTimeout(choose, WARM_UP_MS).unref();
    return before === undefined && this.#worker !== undefined;
  }

  #tellAll(line: string, waitMs: number): void {
    for (const worker of this.#port.members.of(SWITCH_ROLE).instances) this.#port.outbox.add(worker, line, waitMs);
  }
}
