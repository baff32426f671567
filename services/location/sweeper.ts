import type { Bus } from '../../runtime/bus/bus.ts';
import type { Positions } from './positions.ts';

export const SWEEP_MS = 3000;

export type TakeOff = (space: string, user: string, goneSince: number) => Promise<void>;

/**
 * Takes people who have no connection off the map. It asks the switch who is connected, so it depends on no farewell,
 * and a dead gateway is no special case. It takes two sweeps, which spares someone who only reloads the page.
 */
export class Sweeper {
  readonly #bus: Bus;
  readonly #positions: Positions;
  readonly #takeOff: TakeOff;
  readonly #used = new Set<string>();
  /** By space: who was missing at its last sweep, and when that began. */
  #last = new Map<string, { startedAt: number; missing: Set<string> }>();

  constructor(bus: Bus, positions: Positions, takeOff: TakeOff) {
    this.#bus = bus;
    this.#positions = positions;
    this.#takeOff = takeOff;
  }

  /** Makes sure that a space in which someone has been placed is swept. */
  watch(space: string): void {
    this.#used.add(space);
  }

  async sweep(): Promise<void> {
    const last = this.#last;
    this.#last = new Map();
    for (const space of await this.#positions.spaces([...this.#used])) {
      if (!this.#bus.owns(space)) continue;
      const before = last.get(space);
      const current = { startedAt: this.#bus.clock.nextVersion(), missing: new Set<string>() };
      for await (const users of this.#positions.everyone(space)) {
        const offline = users.length > 0 ? await this.#bus.findOffline(users) : [];
        for (const user of offline) current.missing.add(user);
        const gone = offline.filter((user) => before?.missing.has(user));
        await Promise.all(gone.map((user) => this.#takeOff(space, user, before!.startedAt)));
      }
      this.#last.set(space, current);
    }
  }
}
