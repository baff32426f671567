import { boundsOf, centreOf, distanceMeters, type Point, type Precision } from '../../protocol/cell.ts';
import { RADII_METERS, type RadiusMeters } from '../../protocol/limits.ts';

const RADIANS_PER_DEGREE = Math.PI / 180;
/** About the size of a cell of each precision. */
const BAND_STEPS_METERS: Record<Precision, number> = { 5: 5000, 6: 1000, 7: 200 };

export function cellSize(cell: string): { widthMeters: number; heightMeters: number } {
  const { south, west, north, east } = boundsOf(cell);
  const { latitude, longitude } = centreOf(cell);
  return {
    widthMeters: distanceMeters({ latitude, longitude: west }, { latitude, longitude: east }),
    heightMeters: distanceMeters({ latitude: south, longitude }, { latitude: north, longitude }),
  };
}

export function cellSpanMeters(cell: string): number {
  const { widthMeters, heightMeters } = cellSize(cell);
  return Math.max(widthMeters, heightMeters);
}

/** A radius inside one's own cell would promise a precision that nobody has. */
export function radiiFor(cell: string): RadiusMeters[] {
  return RADII_METERS.filter((radius) => radius >= cellSpanMeters(cell));
}

/** How far a point is from a cell's edge; 0 inside it. */
export function metersOutside(cell: string, point: Point): number {
  const { south, west, north, east } = boundsOf(cell);
  const middle = (west + east) / 2;
  // The same meridian, written so that it lies on the cell's side of the antimeridian.
  const longitude = point.longitude - 360 * Math.round((point.longitude - middle) / 360);
  return distanceMeters(point, {
    latitude: Math.min(north, Math.max(south, point.latitude)),
    longitude: Math.min(east, Math.max(west, longitude)),
  });
}

/** Clockwise from north. */
export function bearingRadians(from: Point, to: Point): number {
  const fromPhi = from.latitude * RADIANS_PER_DEGREE;
  const toPhi = to.latitude * RADIANS_PER_DEGREE;
  const lambda = (to.longitude - from.longitude) * RADIANS_PER_DEGREE;
  return Math.atan2(
    Math.sin(lambda) * Math.cos(toPhi),
    Math.cos(fromPhi) * Math.sin(toPhi) - Math.sin(fromPhi) * Math.cos(toPhi) * Math.cos(lambda),
  );
}

export type Band = { kind: 'here' } | { kind: 'within' | 'about'; meters: number };

/** A distance no more exact than the coarser of two cells allows. */
export function distanceBand(own: string, other: string): Band {
  if (other.startsWith(own)) return { kind: 'here' };
  const meters = distanceMeters(centreOf(own), centreOf(other));
  const blurStep = BAND_STEPS_METERS[Math.min(own.length, other.length) as Precision];
  if (own.startsWith(other)) return { kind: 'within', meters: blurStep };
  const farStep = meters > 50_000 ? 10_000 : meters > 10_000 ? 5000 : meters > 1000 ? 1000 : 0;
  const step = Math.max(blurStep, farStep);
  return { kind: 'about', meters: Math.max(1, Math.round(meters / step)) * step };
}
