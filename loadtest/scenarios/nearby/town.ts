import type { Push } from '../../../protocol/catalog.ts';
import type { RadiusMeters } from '../../../protocol/limits.ts';
import type { Meter } from '../../scenario.ts';
import type { Area, Spot } from '../../users/area.ts';
import type { Crowd } from '../../users/crowd.ts';
import { reasonOf } from '../../users/failures.ts';
import type { User } from '../../users/user.ts';
import { isRightList } from './brute-force.ts';

/** Only so many keep their lists, since parsing everyone's would cost more than the server spends in making them. */
const SAMPLE_SIZE = 60;

interface Walker {
  user: User;
  spot: Spot;
  cell: string;
  /** By cell: when the move out of it was due. */
  leftAtMs: Map<string, number>;
  /** In the sample: the cells that it shows, by id. */
  list?: Map<string, string>;
}

/** Half of the sample stands still, and times the moves of others. The other half's lists must follow their moves. */
const standsStill = (index: number): boolean => index < SAMPLE_SIZE && index % 2 === 0;

/** People who all watch those around them, and move in turn. */
export class Town {
  readonly #crowd: Crowd;
  readonly #area: Area;
  readonly #radius: RadiusMeters;
  readonly #walkers = new Map<string, Walker>();
  readonly #moving = new Set<Promise<unknown>>();
  /** Those whose last move may not have been made. */
  readonly #unsure = new Set<Walker>();
  #movers: Walker[] = [];
  #moves = 0;
  #meter: Meter | undefined;

  constructor(crowd: Crowd, area: Area, radius: RadiusMeters) {
    this.#crowd = crowd;
    this.#area = area;
    this.#radius = radius;
  }

  async resize(count: number): Promise<void> {
    await this.#crowd.setUp([...this.#walkers.values()].slice(count), async ({ user }) => {
      await user.call('location:clear', {});
      user.drop();
      this.#walkers.delete(user.id);
    });
    const newcomers = (await this.#crowd.gather(count - this.#walkers.size)).map((user) => this.#add(user));
    await this.#crowd.setUp(newcomers, ({ user, cell }) => user.lookAround(cell, this.#radius));
    this.#movers = [...this.#walkers.values()].filter((_, index) => count === 1 || !standsStill(index));
  }

  move(dueAtMs: number, meter: Meter): void {
    this.#meter = meter;
    const walker = this.#movers[this.#moves++ % this.#movers.length]!;
    walker.leftAtMs.set(walker.cell, dueAtMs);
    walker.spot = this.#area.stepFrom(walker.spot);
    walker.cell = this.#area.cellOf(walker.spot);
    const moving = walker.user
      .call('location:set', { cell: walker.cell, auto: true })
      .catch((error: unknown) => {
        meter.fail(reasonOf(error));
        this.#unsure.add(walker);
      })
      .finally(() => this.#moving.delete(moving));
    this.#moving.add(moving);
  }

  /** Waits until the server has everyone's true cell. */
  async settle(): Promise<void> {
    await Promise.all(this.#moving);
    await this.#crowd.setUp([...this.#unsure], ({ user, cell }) => {
      user.drop();
      return user.lookAround(cell, this.#radius);
    });
    this.#unsure.clear();
  }

  /** How many of the sample's lists differ from what brute force gives. */
  countWrongLists(): number {
    const cells = new Map(Array.from(this.#walkers, ([id, { cell }]) => [id, cell]));
    return [...this.#walkers].filter(([id, { list }]) => list && !isRightList(list, cells, id, this.#radius)).length;
  }

  #add(user: User): Walker {
    const index = this.#walkers.size;
    const spot = this.#area.anywhere();
    const walker: Walker = { user, spot, cell: this.#area.cellOf(spot), leftAtMs: new Map() };
    this.#walkers.set(user.id, walker);
    if (index < SAMPLE_SIZE) {
      walker.list = new Map();
      user.on('nearby:update', (update) => this.#apply(walker, update, standsStill(index)));
    }
    return walker;
  }

  /** A move is seen when a list stops showing the mover in the cell that they left. */
  #apply(watcher: Walker, { reset, remove = [], upsert = [] }: Push<'nearby:update'>, times: boolean): void {
    const before = watcher.list!;
    const list = new Map(reset ? [] : before);
    for (const id of remove) list.delete(id);
    for (const { id, cell } of upsert) list.set(id, cell);
    watcher.list = list;
    if (!times) return;
    for (const [id, cell] of before) {
      const mover = list.get(id) === cell ? undefined : this.#walkers.get(id);
      const dueAtMs = mover?.cell === cell ? undefined : mover?.leftAtMs.get(cell);
      if (dueAtMs !== undefined) this.#meter?.done(dueAtMs);
    }
  }
}
