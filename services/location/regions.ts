import type { Vector } from '../../protocol/cell.ts';
import { Area } from './area.ts';

/** A region is a cell of this length, about 156 km across: the unit that an instance loads and hears about. */
const REGION_LENGTH = 3;
const ALPHABET = [...'0123456789bcdefghjkmnpqrstuvwxyz'];

export function regionOf(cell: string): string {
  return cell.slice(0, REGION_LENGTH);
}

export function regionTopic(space: string, region: string): string {
  return `region:${space}:${region}`;
}

/** The empty top of the tree, filled in as far as it has been asked about. */
const outlines = new Map<string, Area[]>();

function outlinesIn(prefix: string): Area[] {
  let areas = outlines.get(prefix);
  if (!areas) outlines.set(prefix, (areas = ALPHABET.map((character) => new Area(prefix + character))));
  return areas;
}

/** The outlines of the regions that may hold a point within `meters` of this one. */
export function regionsWithin(meters: number, point: Vector, prefix = '', found: Area[] = []): Area[] {
  for (const area of outlinesIn(prefix)) {
    if (!area.isWithin(meters, point)) continue;
    if (area.cell.length === REGION_LENGTH) found.push(area);
    else regionsWithin(meters, point, area.cell, found);
  }
  return found;
}
