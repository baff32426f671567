import { eventSpecs, type EventName, type Input } from '../protocol/catalog.ts';
import { isRetryable, type Refusal } from '../protocol/errors.ts';
import type { Aim } from '../protocol/feed.ts';
import type { Bus } from '../runtime/bus/bus.ts';
import type { Connection, Retained } from './connection.ts';
import { checkSession } from './credentials.ts';
import type { Feeds } from './feeds.ts';
import { pushPacket } from './packets.ts';

/** Keeps a recovery from crowding out live requests. */
const AT_ONCE = 256;
const RETRY_PAUSE_MS = 1000;
/** A feed may be refused only because another device's request has not been replayed yet, so it gets further tries. */
const FEED_TRIES = 3;
const RESYNC = pushPacket('resync', '{}');

/** Puts connections right after a break: checks the session, replays what is retained, and says `resync`. */
export class Recovery {
  readonly #bus: Bus;
  readonly #feeds: Feeds;
  /** With the tries that each has left for its feeds. */
  readonly #waiting = new Map<Connection, number>();
  #running = 0;
  #stopped = false;

  constructor(bus: Bus, feeds: Feeds) {
    this.#bus = bus;
    this.#feeds = feeds;
  }

  schedule(connections: Connection[], feedTries = FEED_TRIES): void {
    for (const connection of connections) this.#waiting.set(connection, feedTries);
    while (this.#running < AT_ONCE && this.#waiting.size > 0) void this.#work();
  }

  /** Starts at once, and schedules itself again for as long as the services cannot answer. */
  async recover(connection: Connection, feedTries = FEED_TRIES): Promise<void> {
    if (!connection.open || this.#stopped) return;
    try {
      connection.restamp(await checkSession(this.#bus, connection.credential));
      for (const slot of [...(connection.retained?.values() ?? [])])
        if ('name' in slot) await this.#replay(connection, slot);
      let refused = false;
      for (const follower of this.#feeds.followedBy(connection)) {
        const aim = (await this.#replay(connection, follower.request)) as Aim | undefined;
        if (aim) this.#feeds.restart(follower, aim);
        else if (feedTries > 1) refused = true;
        else this.#feeds.end(follower);
      }
      if (refused) this.#retry(connection, feedTries - 1);
      connection.write(RESYNC);
    } catch (error) {
      if ((error as Refusal).body.code === 'unauthorized') connection.dismiss();
      else this.#retry(connection, feedTries);
    }
  }

  stop(): void {
    this.#stopped = true;
  }

  async #work(): Promise<void> {
    this.#running++;
    for (const [connection, feedTries] of this.#waiting) {
      this.#waiting.delete(connection);
      await this.recover(connection, feedTries);
    }
    this.#running--;
  }

  /** Undefined where the service says no for good. */
  async #replay({ caller }: Connection, { name, input, issuedAt }: Retained): Promise<object | undefined> {
    const again = eventSpecs.get(name)?.socket?.retain?.replay?.(input) ?? input;
    try {
      return await this.#bus.request(name as EventName, again as Input<EventName>, { caller, issuedAt });
    } catch (error) {
      if (isRetryable((error as Refusal).body)) throw error;
      return undefined;
    }
  }

  #retry(connection: Connection, feedTries: number): void {
    setTimeout(() => this.schedule([connection], feedTries), RETRY_PAUSE_MS).unref();
  }
}
