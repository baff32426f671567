import fc from 'fast-check';
import { boundsOf, cellAt, centreOf, PRECISIONS } from '../../protocol/cell.ts';
import { CellTracker, LONGEST_WAIT_MS } from './cell-tracker.ts';

const DEGREES_PER_METER = 1 / 111_200;

function track(precision, lastCell?) {
  const cells = [];
  const tracker = new CellTracker(precision, lastCell, (cell) => cells.push(cell));
  return { cells, move: (point) => tracker.move({ ...point, accuracyMeters: 5 }) };
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('jitter around a corner never changes the cell, on the equator and the antimeridian too', () => {
  const jitter = fc.integer({ min: -10, max: 10 }).map((meters) => meters * DEGREES_PER_METER);
  const start = fc.record({ latitude: fc.constantFrom(0, -33.9, 78.2), longitude: fc.constantFrom(0, 18.4, 179.9999) });
  fc.assert(
    fc.property(
      fc.constantFrom(...PRECISIONS),
      start,
      fc.array(fc.tuple(jitter, jitter), { minLength: 2 }),
      (precision, point, steps) => {
        const { south, east } = boundsOf(cellAt(point, precision));
        const { cells, move } = track(precision);
        for (const [up, across] of steps) {
          move({ latitude: south + up, longitude: ((east + across + 540) % 360) - 180 });
          jest.advanceTimersByTime(LONGEST_WAIT_MS);
        }
        expect(cells).toHaveLength(1);
      },
    ),
    { seed: 1 },
  );
});

test('the cell changes only after a wait, and not for a stray fix', () => {
  const { cells, move } = track(6);
  for (const cell of ['u09tvw', 'u09tvx', 'u09tvw']) move(centreOf(cell));
  jest.advanceTimersByTime(LONGEST_WAIT_MS);
  move(centreOf('u09tvx'));
  jest.advanceTimersByTime(999);
  expect(cells).toEqual(['u09tvw']);
  jest.advanceTimersByTime(LONGEST_WAIT_MS);
  expect(cells).toEqual(['u09tvw', 'u09tvx']);
});

test('a reload just over the border keeps the last cell', () => {
  const { cells, move } = track(6, 'u09tvw');
  move({ ...centreOf('u09tvw'), latitude: boundsOf('u09tvw').north + 10 * DEGREES_PER_METER });
  expect(cells).toEqual(['u09tvw']);
});
