import geohash from 'ngeohash';

/** The haversine formula, which shares nothing with the way that the product measures. */
export function metresBetween(cellA: string, cellB: string) {
  const [a, b] = [geohash.decode(cellA), geohash.decode(cellB)];
  const radians = (degrees) => (degrees * Math.PI) / 180;
  const haversine = (degrees) => Math.sin(radians(degrees) / 2) ** 2;
  const across = Math.cos(radians(a.latitude)) * Math.cos(radians(b.latitude)) * haversine(b.longitude - a.longitude);
  return 2 * 6_371_008.8 * Math.asin(Math.sqrt(haversine(b.latitude - a.latitude) + across));
}

/** Checks a list against everyone's true cells (by id). Ties may go either way, so it compares distances. */
export function expectNearest(list: Map<string, { cell: string }>, cells: Map<string, string>, from: string, radius) {
  for (const [id, { cell }] of list) expect([id, cell]).toEqual([id, cells.get(id)]);
  const distances = (some) => some.map((cell) => metresBetween(from, cell)).sort((a, b) => a - b);
  const wanted = distances([...cells.values()])
    .filter((metres) => metres <= radius)
    .slice(0, 51);
  const shown = distances([...list.values()].map(({ cell }) => cell));
  expect(shown).toHaveLength(wanted.length);
  // Distances are ranked to the nearest square metre.
  expect(shown.filter((metres, index) => Math.abs(metres ** 2 - wanted[index] ** 2) > 2)).toEqual([]);
}
