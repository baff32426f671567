import { centreOf, distanceMeters } from '../../../protocol/cell.ts';
import { NEARBY_SIZE } from '../../../protocol/limits.ts';

/** Systems differ a little in the Earth's radius, and in how finely they store a place. */
const EDGE_TOLERANCE = 0.001;
const TIE_METERS = 1;

/** Whether a list holds those nearest to its viewer. Both maps give cells by id. Ties may go either way. */
export function isRightList(
  list: ReadonlyMap<string, string>,
  cells: ReadonlyMap<string, string>,
  viewer: string,
  radiusMeters: number,
): boolean {
  if (list.size > NEARBY_SIZE + 1 || [...list].some(([id, cell]) => cells.get(id) !== cell)) return false;
  const centre = centreOf(cells.get(viewer)!);
  const distances = (people: ReadonlyMap<string, string>): number[] =>
    [...people]
      .filter(([id]) => id !== viewer)
      .map(([, cell]) => distanceMeters(centre, centreOf(cell)))
      .sort((a, b) => a - b);
  const [shown, all] = [distances(list), distances(cells)];
  const required = all.slice(0, NEARBY_SIZE).filter((meters) => meters < radiusMeters * (1 - EDGE_TOLERANCE));
  const fits = (meters: number, rank: number): boolean =>
    meters < radiusMeters * (1 + EDGE_TOLERANCE) && meters - all[rank]! < TIE_METERS;
  return shown.length >= required.length && shown.every(fits);
}
