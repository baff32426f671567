import { startRedis } from '../e2e/testing/redis-server.ts';
import { busyScript } from './busy-script.ts';

let redis;
beforeAll(async () => (redis = await startRedis()));
afterAll(() => redis.stop());

const append = busyScript(`
  if ARGV[1] == '' then return nil end
  return { redis.call('RPUSH', KEYS[#KEYS], ARGV[1]), ARGV[1], #KEYS }`);

test('runs of one tick share commands, keep their order, and get their own keys and arguments', async () => {
  await redis.client.config('RESETSTAT');
  const values = Array.from({ length: 600 }, (_, index) => (index % 2 ? 2 ** 52 + index : `"\\ 😀\n\0${index}`));
  const results = await Promise.all(
    values.map((value, index) => append(redis.client, index % 2 ? ['list'] : ['a', 'list'], [value])),
  );
  expect(results).toEqual(values.map((value, index) => [index + 1, String(value), 2 - (index % 2)]));
  expect(await redis.client.info('commandstats')).toMatch(/cmdstat_evalsha:calls=2,/);
});

test('a run that fails, or gives nothing, leaves the others alone', async () => {
  await redis.client.set('text', 'no list');
  const runs = [
    ['text', 'x'],
    ['other', ''],
    ['other', 'y'],
  ].map(([key, value]) => append(redis.client, [key], [value]));
  expect(await Promise.allSettled(runs)).toMatchObject([
    { reason: { message: expect.stringContaining('WRONGTYPE') } },
    { value: null },
    { value: [1, 'y', 1] },
  ]);
});
