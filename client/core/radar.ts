import { centreOf } from '../../protocol/cell.ts';
import { NEARBY_SIZE } from '../../protocol/limits.ts';
import { bearingRadians, cellSize, cellSpanMeters } from './geometry.ts';
import type { Person } from './nearby.ts';

/** Lengths here are percentages of the radar's width, from its centre, with north up. */
const OUTER_RING = 45;
export const MARKER_SPACING = 13;
const RANGES_METERS = [500, 1000, 2000, 4000, 10_000, 20_000, 50_000, 100_000];

/** The people of one cell, or of cells too close together to draw apart. */
export interface Marker {
  /** The nearest of them, whose face is shown. */
  face: Person;
  people: Person[];
  x: number;
  y: number;
}

export interface RadarLayout {
  rangeMeters: number;
  ownCell: { width: number; height: number };
  markers: Marker[];
}

/** `people` come nearest first. */
export function layOutRadar(centre: string, people: Person[], radiusMeters: number): RadarLayout {
  // A full list can end far inside the radius, and the space beyond it is not known to be empty.
  const reachMeters = Math.max(people[NEARBY_SIZE - 1]?.meters ?? radiusMeters, cellSpanMeters(centre));
  const rangeMeters = Math.min(RANGES_METERS.find((range) => range >= reachMeters) ?? radiusMeters, radiusMeters);
  const scale = OUTER_RING / rangeMeters;
  const origin = centreOf(centre);
  const markers: Marker[] = [];
  for (const person of people) {
    if (person.meters > radiusMeters) break;
    const bearing = bearingRadians(origin, centreOf(person.cell));
    const length = person.meters * scale < MARKER_SPACING / 2 ? 0 : Math.max(person.meters * scale, MARKER_SPACING);
    const x = Math.sin(bearing) * length;
    const y = -Math.cos(bearing) * length;
    const shared = markers.find((marker) => Math.hypot(marker.x - x, marker.y - y) < MARKER_SPACING - 0.01);
    if (shared) shared.people.push(person);
    else markers.push({ face: person, people: [person], x, y });
  }
  const { widthMeters, heightMeters } = cellSize(centre);
  return { rangeMeters, ownCell: { width: widthMeters * scale, height: heightMeters * scale }, markers };
}
