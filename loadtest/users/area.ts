import { randomInt } from 'node:crypto';
import { boundsOf, cellAt, EARTH_RADIUS_METERS, type Point } from '../../protocol/cell.ts';

const METERS_PER_DEGREE = (EARTH_RADIUS_METERS * Math.PI) / 180;
/** The corner of a 6-character cell, so that even the smallest area has several to move between. */
const CORNER = boundsOf('u09tvw');
/** Steps of this size leave the grid of cells and regions exactly as it was. */
const AREA_STEP_DEGREES = 11.25;

let areas = randomInt(360 / AREA_STEP_DEGREES);

/** Metres east and north of an area's centre. */
export type Spot = [east: number, north: number];

const upTo = (meters: number): number => (2 * Math.random() - 1) * meters;

/** A square for a crowd. Each lies far from the last, whose people may not have left the map yet. */
export class Area {
  readonly #centre: Point;
  readonly #spreadMeters: number;
  readonly #precision: number;

  /** `spreadMeters` is from its centre to a side. */
  constructor(spreadMeters: number, precision: number) {
    const longitude = ((CORNER.west + 180 + areas++ * AREA_STEP_DEGREES) % 360) - 180;
    this.#centre = { latitude: CORNER.south, longitude };
    this.#spreadMeters = spreadMeters;
    this.#precision = precision;
  }

  anywhere(): Spot {
    return [upTo(this.#spreadMeters), upTo(this.#spreadMeters)];
  }

  /** A spot close by in another cell, since a client sends nothing while it stays in one. */
  stepFrom(spot: Spot): Spot {
    const cell = this.cellOf(spot);
    const { north, south } = boundsOf(cell);
    const strideMeters = Math.min(this.#spreadMeters, 1.5 * (north - south) * METERS_PER_DEGREE);
    for (;;) {
      const next: Spot = [spot[0] + upTo(strideMeters), spot[1] + upTo(strideMeters)];
      if (next.every((meters) => Math.abs(meters) <= this.#spreadMeters) && this.cellOf(next) !== cell) return next;
    }
  }

  cellOf([east, north]: Spot): string {
    const { latitude, longitude } = this.#centre;
    const eastDegrees = east / (METERS_PER_DEGREE * Math.cos((latitude * Math.PI) / 180));
    const point = { latitude: latitude + north / METERS_PER_DEGREE, longitude: longitude + eastDegrees };
    return cellAt(point, this.#precision);
  }
}

export const PLACES = {
  city: { spreadMeters: 2000, radius: 2000 },
  venue: { spreadMeters: 150, radius: 2000 },
  countryside: { spreadMeters: 50_000, radius: 10_000 },
} as const;
