import { distanceBand, radiiFor } from './geometry.ts';

test.each([
  ['u09tvw', 'u09tvw', { kind: 'here' }],
  ['u09tvw', 'u09tvw3', { kind: 'here' }],
  ['u09tvw3', 'u09tv', { kind: 'within', meters: 5000 }],
  ['u09tvw', 'u09tvx', { kind: 'about', meters: 1000 }],
  ['u09tvw0', 'u09tvw1', { kind: 'about', meters: 200 }],
  ['u09tvw', 'u09ty', { kind: 'about', meters: 5000 }],
])('from %s, %s is no more exact than the coarser cell', (own, other, band) => {
  expect(distanceBand(own, other)).toEqual(band);
});

test('no radius is smaller than the own cell', () => {
  expect(['u09tv', 'u09tvw', 'u09tvw3'].map((cell) => radiiFor(cell)[0])).toEqual([10_000, 2000, 500]);
});
