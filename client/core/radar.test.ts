import fc from 'fast-check';
import { cellAt, centreOf, distanceMeters } from '../../protocol/cell.ts';
import { layOutRadar, MARKER_SPACING } from './radar.ts';

const CENTRE = 'u09tvw';
const origin = centreOf(CENTRE);

function personAt([north, east]) {
  const cell = cellAt({ latitude: origin.latitude + north / 1000, longitude: origin.longitude + east / 1000 }, 7);
  return { cell, meters: distanceMeters(origin, centreOf(cell)) };
}

test('north is up and east is right', () => {
  const [{ x, y }] = layOutRadar(CENTRE, [personAt([10, 15])], 2000).markers;
  expect([Math.round(x / 5), Math.round(y / 5)]).toEqual([5, -5]);
});

test('everyone is on one marker, inside the radar, and no two markers overlap', () => {
  const offset = fc.integer({ min: -60, max: 60 });
  fc.assert(
    fc.property(fc.array(fc.tuple(offset, offset), { maxLength: 50, size: 'max' }), (offsets) => {
      const people = offsets.map(personAt).sort((a, b) => a.meters - b.meters);
      const { markers } = layOutRadar(CENTRE, people, 10_000);
      expect(markers.flatMap((marker) => marker.people)).toHaveLength(people.length);
      const gaps = markers.flatMap((a, index) => markers.slice(0, index).map((b) => Math.hypot(a.x - b.x, a.y - b.y)));
      expect(Math.min(...gaps)).toBeGreaterThan(MARKER_SPACING - 0.1);
      expect(Math.max(...markers.map(({ x, y }) => Math.hypot(x, y)))).toBeLessThan(50);
    }),
    { seed: 1 },
  );
});
