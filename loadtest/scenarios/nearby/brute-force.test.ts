import { cellAt } from '../../../protocol/cell.ts';
import { isRightList } from './brute-force.ts';

// In a line northwards, about 220 m apart. The viewer is number 0.
const people = Array.from({ length: 60 }, (_, n) => [`u${n}`, cellAt({ latitude: 48 + n / 500, longitude: 2 }, 7)]);
const judge = (list, radius = 50_000) => isRightList(new Map(list), new Map(people), 'u0', radius);

test('the fifty nearest are right, with the viewer or one more', () => {
  expect([judge(people.slice(1, 51)), judge(people.slice(0, 51)), judge(people.slice(1, 52))]).toEqual([
    true,
    true,
    true,
  ]);
  expect(judge(people.slice(1, 3), 500)).toBe(true);
});

test.each([
  ['too short', people.slice(0, 50)],
  ['too long', people.slice(1, 53)],
  ['without the nearest', people.slice(2, 52)],
  ['with a stale cell', [['u1', people[2][1]], ['u2', people[1][1]], ...people.slice(3, 51)]],
  ['with someone who has left', [['gone', people[1][1]], ...people.slice(1, 51)]],
  ['beyond the radius', people.slice(1, 5), 500],
])('a list that is %s is wrong', (_, list, radius = undefined) => {
  expect(judge(list, radius)).toBe(false);
});
