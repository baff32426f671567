import { cellAt } from '../../protocol/cell.ts';
import { WIDEN_AFTER_MS } from './nearby.ts';
import { appeared, settle } from './testing/rig.ts';

const HOME = { latitude: 0.003, longitude: 179.995 };
const cell = cellAt(HOME, 6);
const person = (id, longitude) => ({ id, name: id, cell: cellAt({ ...HOME, longitude }, 6) });

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('the list leaves out the user, applies differences, and is nearest first across the antimeridian', async () => {
  const { channel, nearby } = await appeared(HOME);
  const upsert = [person('me', 179.995), person('west', 179.97), person('gone', 179.995)];
  channel.push('nearby:update', { reset: true, cell, upsert });
  channel.push('nearby:update', { remove: ['gone'], upsert: [person('east', -179.995)] });
  expect(nearby.state.people.map(({ id }) => id)).toEqual(['east', 'west']);
});

test('the radius widens while nobody is near, and narrows again when somebody is', async () => {
  const { channel, nearby } = await appeared(HOME);
  channel.push('nearby:update', { reset: true, cell, upsert: [person('me', 179.995)] });
  await settle(WIDEN_AFTER_MS);
  expect(await channel.answer()).toEqual(['nearby:watch', { radius: 10_000 }]);
  channel.push('nearby:update', { reset: true, cell, upsert: [person('far', 179.94)] });
  await settle(10 * WIDEN_AFTER_MS);
  expect(nearby.state).toMatchObject({ chosenRadius: 2000, radius: 10_000 });
  channel.push('nearby:update', { upsert: [person('near', 179.995)] });
  expect(await channel.answer()).toEqual(['nearby:watch', { radius: 2000 }]);
});

test('a watch that ends while the user is visible is started again', async () => {
  const { channel } = await appeared(HOME);
  channel.push('nearby:update', { reset: true });
  expect(await channel.answer()).toEqual(['nearby:watch', { radius: 2000 }]);
});
