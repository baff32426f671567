import { cellAt, EARTH_RADIUS_METERS, type Point } from '../../protocol/cell.ts';
import type { Stamp } from '../../protocol/stamp.ts';

const SPREAD_METERS = 2200;
/** Far faster than anyone walks, so that a minute's look shows people changing cell. */
const STEP_METERS = 70;
const METERS_PER_DEGREE = (EARTH_RADIUS_METERS * Math.PI) / 180;

/** A simulated person who strolls about a centre. */
export class Walker {
  readonly stamp: Stamp;
  /** Where the location service last confirmed them. */
  shownIn: string | undefined;
  readonly #precision: number;
  #heading = Math.random() * 2 * Math.PI;
  #east: number;
  #north: number;

  constructor(stamp: Stamp, precision: number) {
    this.stamp = stamp;
    this.#precision = precision;
    const meters = SPREAD_METERS * Math.random() ** 0.75;
    const bearing = Math.random() * 2 * Math.PI;
    this.#east = meters * Math.sin(bearing);
    this.#north = meters * Math.cos(bearing);
  }

  /** Takes a step, and gives the cell that it leads to. */
  step(centre: Point): string {
    const strayed = Math.hypot(this.#east, this.#north) > SPREAD_METERS;
    this.#heading = (strayed ? Math.atan2(-this.#east, -this.#north) : this.#heading) + Math.random() - 0.5;
    this.#east += STEP_METERS * Math.sin(this.#heading);
    this.#north += STEP_METERS * Math.cos(this.#heading);

    const latitude = Math.max(-90, Math.min(90, centre.latitude + this.#north / METERS_PER_DEGREE));
    const east = centre.longitude + this.#east / METERS_PER_DEGREE / Math.cos((centre.latitude * Math.PI) / 180);
    return cellAt({ latitude, longitude: ((((east + 180) % 360) + 360) % 360) - 180 }, this.#precision);
  }
}
