import fc from 'fast-check';
import geohash from 'ngeohash';
import { expectNearest } from '../../e2e/testing/brute-force.ts';
import { startRedis } from '../../e2e/testing/redis-server.ts';
import { RADII_METERS } from '../../protocol/limits.ts';
import { KeyedQueue } from '../../runtime/keyed-queue.ts';
import { Atlas } from './atlas.ts';
import { Positions } from './positions.ts';
import { View } from './view.ts';

const PLACES = {
  'a city': [40.42, -3.7],
  'the equator at Greenwich, where four regions meet': [0, 0],
  'the antimeridian': [-16.8, 180],
  'the antimeridian in the far north': [71.2, -180],
  'the North Pole': [90, 0],
  'just off the South Pole': [-89.99, 45],
};

let redis;
let spaces = 0;
beforeAll(async () => (redis = await startRedis()));
afterAll(() => redis.stop());

/** The cell reached by going some way along a great circle. */
function cellFrom([latitude, longitude], metres, bearing, precision) {
  const [phi, arc] = [(latitude * Math.PI) / 180, metres / 6_371_000];
  const up = Math.sin(phi) * Math.cos(arc) + Math.cos(phi) * Math.sin(arc) * Math.cos(bearing);
  const out = Math.cos(phi) * Math.cos(arc) - Math.sin(phi) * Math.sin(arc) * Math.cos(bearing);
  const east = longitude + (Math.atan2(Math.sin(arc) * Math.sin(bearing), out) * 180) / Math.PI;
  return geohash.encode((Math.asin(Math.min(1, up)) * 180) / Math.PI, ((east + 540) % 360) - 180, precision);
}

/** A space in real Redis, and one instance's copy of it. */
function world() {
  const space = `space${spaces++}`;
  const positions = new Positions(redis.client);
  const atlas = new Atlas(space, { subscribe() {}, async flushed() {} }, positions);
  const cells = new Map();
  const inTurn = new KeyedQueue();
  let issuedAt = 0;
  return {
    cells,
    atlas,
    /** Moves someone, or without a cell takes them off. Gives the news of it, for the atlas to hear. */
    async change(user, cell) {
      if (cell) cells.set(user, cell);
      else cells.delete(user);
      const caller = { space, user, profileVersion: 1, card: { name: user } };
      const call = { caller, issuedAt: ++issuedAt, expiresAtMs: Date.now() + 60_000 };
      const { revision, record } = await inTurn.run(user, () =>
        cell ? positions.place(cell, { version: 0, precision: 7 }, call) : positions.remove(space, user, {}),
      );
      return () => atlas.apply(user, revision, record);
    },
    /** Gives a function that refreshes the view, and returns the list that its differences add up to. */
    watch(cell, radiusMeters, lane = '0') {
      const view = new View({ space, cell, lane, radiusMeters }, atlas);
      const list = new Map();
      return async () => {
        let outcome;
        while (Array.isArray((outcome = view.refresh()))) await Promise.all(outcome.map((each) => atlas.load(each)));
        const { remove = [], upsert = [] } = JSON.parse(outcome || '{}');
        for (const id of remove) list.delete(id);
        for (const entry of upsert) list.set(entry.id, entry);
        expect(new Map(JSON.parse(view.snapshot()).upsert.map((entry) => [entry.id, entry]))).toEqual(list);
        return list;
      };
    },
  };
}

const spot = fc.record({
  share: fc.integer({ min: 0, max: 1000 }),
  bearing: fc.integer({ min: 0, max: 628 }),
  precision: fc.constantFrom(5, 6, 7),
});
const step = fc.record({ user: fc.nat(130), to: fc.option(spot, { freq: 6 }), heardAt: fc.nat() });

test.each(Object.entries(PLACES))('lists match brute force at %s, whatever order news comes in', async (_, place) => {
  const scene = fc.record({
    radius: fc.constantFrom(...RADII_METERS),
    spread: fc.constantFrom(0.05, 1.2, 3),
    viewer: spot,
    rounds: fc.array(fc.array(step, { maxLength: 160, size: 'max' }), { minLength: 3, maxLength: 3 }),
  });
  const property = fc.asyncProperty(scene, async ({ radius, spread, viewer, rounds }) => {
    const cellOf = (at, scale) => cellFrom(place, (radius * scale * at.share) / 1000, at.bearing / 100, at.precision);
    const { cells, change, watch } = world();
    const from = cellOf(viewer, 0.3);
    const refresh = watch(from, radius);
    for (const round of rounds) {
      const news = await Promise.all(round.map(({ user, to }) => change(`u${user}`, to && cellOf(to, spread))));
      const order = [...round.keys()].sort((a, b) => round[a].heardAt - round[b].heardAt);
      for (const index of order) news[index]();
      expectNearest(await refresh(), cells, from, radius);
    }
  });
  await fc.assert(property, { seed: 20_270, numRuns: 30, endOnFailure: true });
});

test('late news of someone who has gone does not bring them back, even after a reload', async () => {
  const { atlas, change, watch } = world();
  const refresh = watch('ezjmgt', 2000);
  await refresh();
  const arrival = await change('ann', 'ezjmgt');
  await change('ann', undefined);
  atlas.distrust();
  await refresh();
  arrival();
  expect((await refresh()).size).toBe(0);
});

test('a tie between two cells goes by person, not by place, and lanes show different people', async () => {
  const { change, watch } = world();
  const sides = [geohash.neighbor('ezjmgt', [0, 1]), geohash.neighbor('ezjmgt', [0, -1])];
  await Promise.all(Array.from({ length: 400 }, (_, index) => change(`u${index}`, sides[index % 2])));
  const [first, second] = [await watch('ezjmgt', 2000, '0')(), await watch('ezjmgt', 2000, '1')()];

  const inTheEast = [...first.values()].filter(({ cell }) => cell === sides[0]).length;
  expect(inTheEast).toBeGreaterThan(15);
  expect(inTheEast).toBeLessThan(36);
  expect([...first.keys()].filter((id) => second.has(id))).toEqual([]);
});
