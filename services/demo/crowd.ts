import type { Point } from '../../protocol/cell.ts';
import { userTopic, type Stamp } from '../../protocol/stamp.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import { nameOf } from './names.ts';
import { Walker } from './walker.ts';

const CROWD_SIZE = 24;

/** Simulated people who use the services as anyone does. Holding their topics is what makes them count as connected. */
export class Crowd {
  /** Undefined while it is not out. */
  centre: Point | undefined;
  readonly #bus: Bus;
  readonly #firstNumber: number;
  #walkers: Walker[] = [];

  constructor(bus: Bus, index: number) {
    this.#bus = bus;
    this.#firstNumber = index * CROWD_SIZE;
  }

  get stamps(): Stamp[] {
    return this.#walkers.map((walker) => walker.stamp);
  }

  async walk(): Promise<void> {
    const { centre } = this;
    if (!centre) return;
    if (this.#walkers.length === 0) this.#walkers = await this.#gather();
    await Promise.all(
      this.#walkers.map(async (walker) => {
        const cell = walker.step(centre);
        if (cell === walker.shownIn) return;
        if (walker.shownIn === undefined) this.#bus.subscribe(userTopic(walker.stamp.user));
        await this.#bus.request('location:set', { cell }, { caller: walker.stamp });
        walker.shownIn = cell;
      }),
    );
  }

  /** After a break, everyone says again where they are. */
  forgetCells(): void {
    for (const walker of this.#walkers) walker.shownIn = undefined;
  }

  goHome(): void {
    this.centre = undefined;
    this.forgetCells();
    for (const walker of this.#walkers) this.#bus.unsubscribe(userTopic(walker.stamp.user));
  }

  #gather(): Promise<Walker[]> {
    return Promise.all(
      Array.from({ length: CROWD_SIZE }, async (_, index) => {
        const number = this.#firstNumber + index;
        const { stamp } = await this.#bus.request('guest:simulate', { number, name: nameOf(number) });
        return new Walker(stamp, index % 3 === 0 ? 7 : 6);
      }),
    );
  }
}
