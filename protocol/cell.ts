import geohash from 'ngeohash';

/** A cell's length in characters: about 5 km, 1.2 × 0.6 km and 150 m across at the equator. */
export const PRECISIONS = [5, 6, 7] as const;
export type Precision = (typeof PRECISIONS)[number];
export const DEFAULT_PRECISION: Precision = 6;

/** ngeohash decodes any string without complaint, so everything from outside is checked against this first. */
export const CELL_PATTERN = /^[0-9b-hjkmnp-zB-HJKMNP-Z]{5,7}$/;

export const EARTH_RADIUS_METERS = 6_371_008.8;

export interface Point {
  latitude: number;
  longitude: number;
}

export interface Bounds {
  south: number;
  west: number;
  north: number;
  east: number;
}

/** Metres from the Earth's centre. Straight lines between these know no pole and no antimeridian. */
export interface Vector {
  x: number;
  y: number;
  z: number;
}

export function cellAt({ latitude, longitude }: Point, precision: number): string {
  if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180)) throw new RangeError('Not a position on Earth.');
  return geohash.encode(latitude, longitude, precision);
}

export function boundsOf(cell: string): Bounds {
  const [south, west, north, east] = geohash.decode_bbox(cell);
  return { south, west, north, east };
}

export function centreOf(cell: string): Point {
  const { latitude, longitude } = geohash.decode(cell);
  return { latitude, longitude };
}

export function vectorOf({ latitude, longitude }: Point): Vector {
  const phi = (latitude * Math.PI) / 180;
  const lambda = (longitude * Math.PI) / 180;
  const fromAxis = EARTH_RADIUS_METERS * Math.cos(phi);
  return { x: fromAxis * Math.cos(lambda), y: fromAxis * Math.sin(lambda), z: EARTH_RADIUS_METERS * Math.sin(phi) };
}

/** The square of the straight line between two places, which orders them exactly as great-circle distance does. */
export function squaredChord(a: Vector, b: Vector): number {
  const x = a.x - b.x;
  const y = a.y - b.y;
  const z = a.z - b.z;
  return x * x + y * y + z * z;
}

/** The length of the straight line under a great-circle distance. */
export function chordMeters(arcMeters: number): number {
  return 2 * EARTH_RADIUS_METERS * Math.sin(arcMeters / (2 * EARTH_RADIUS_METERS));
}

/** Great-circle distance. */
export function distanceMeters(a: Point, b: Point): number {
  const halfChord = Math.sqrt(squaredChord(vectorOf(a), vectorOf(b))) / 2;
  return 2 * EARTH_RADIUS_METERS * Math.asin(Math.min(1, halfChord / EARTH_RADIUS_METERS));
}
