import { countryName } from '../text/translate.ts';
import { Places } from './places.ts';

const ROWS = [
  ['São Paulo', '', 'BR', '6gyf4b'],
  ['Parisville', '', 'CA', 'f2hxxx'],
  ['Paris', '', 'FR', 'u09tvw'],
  ['Łódź', '', 'PL', 'u3mftj'],
  ['Saint-Étienne', '', 'FR', 'u0530b'],
  ['Paris', 'TX', 'US', '9vkcxx'],
];

async function loaded() {
  const places = new Places(async () => ROWS, countryName);
  await places.load();
  return places;
}

test.each([
  ['  SAO paulo ', ['BR']],
  ['paulo', ['BR']],
  ['lodz', ['PL']],
  ['saint etienne', ['FR']],
  ['paris', ['FR', 'US', 'CA']],
  ['Paris, TX', ['US']],
  ['paris fran', ['FR']],
  ['(*', []],
])('searching for "%s" finds places in %j', async (query, countries) => {
  expect((await loaded()).search(query).map(({ country }) => country)).toEqual(countries);
});

test('a cell is named after the nearest town, unless none is near', async () => {
  const places = await loaded();
  expect(places.nearest('u09wh0').name).toBe('Paris');
  expect(places.nearest('000000')).toBeUndefined();
});

test('a failed download can be tried again', async () => {
  const places = new Places(jest.fn().mockRejectedValueOnce(new Error()).mockResolvedValue(ROWS), countryName);
  await places.load();
  expect(places.state.status).toBe('failed');
  await places.load();
  expect(places.search('lodz')).toHaveLength(1);
});
