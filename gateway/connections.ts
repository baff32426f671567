import { userTopic } from '../protocol/stamp.ts';
import type { Bus } from '../runtime/bus/bus.ts';
import type { Connection } from './connection.ts';

const NONE: readonly Connection[] = [];

/** This gateway's connections by user. It holds a user's topic for as long as it has any of theirs. */
export class Connections {
  readonly #bus: Bus;
  /** Each array is replaced and never changed, so a connection can close while its array is being walked. */
  readonly #byTopic = new Map<string, readonly Connection[]>();

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  on(topic: string): readonly Connection[] {
    return this.#byTopic.get(topic) ?? NONE;
  }

  of(user: string): readonly Connection[] {
    return this.on(userTopic(user));
  }

  all(): Connection[] {
    return [...this.#byTopic.values()].flat();
  }

  add(connection: Connection): void {
    const topic = userTopic(connection.caller.user);
    const others = this.on(topic);
    if (others.length === 0) this.#bus.subscribe(topic);
    this.#byTopic.set(topic, others.concat(connection));
  }

  remove(connection: Connection): void {
    const topic = userTopic(connection.caller.user);
    const others = this.on(topic).filter((other) => other !== connection);
    if (others.length > 0) this.#byTopic.set(topic, others);
    else if (this.#byTopic.delete(topic)) this.#bus.unsubscribe(topic);
  }
}
