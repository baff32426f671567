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
    this.#bus.subscribe(topic);
    this.#byTopic.set(topic, this.on(topic).concat(connection));
  }

  /** Holds a user's topic ahead of `add`, so that a client which has been told it is connected misses no push. */
  async expect(user: string): Promise<void> {
    this.#bus.subscribe(userTopic(user));
    await this.#bus.flushed();
  }

  /** Undoes `expect` where no connection came of it. */
  release(user: string): void {
    if (this.of(user).length === 0) this.#bus.unsubscribe(userTopic(user));
  }

  remove(connection: Connection): void {
    const topic = userTopic(connection.caller.user);
    const others = this.on(topic).filter((other) => other !== connection);
    if (others.length > 0) this.#byTopic.set(topic, others);
    else if (this.#byTopic.delete(topic)) this.#bus.unsubscribe(topic);
  }
}
