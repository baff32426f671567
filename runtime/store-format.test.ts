import { startRedis } from '../e2e/testing/redis-server.ts';
import { openStoreFormat } from './store-format.ts';

let redis;
beforeAll(async () => (redis = await startRedis()));
beforeEach(() => redis.client.flushall());
afterAll(() => redis.stop());

const appending = (letter) => (store) => store.append('steps', letter);

test('an empty store takes the newest format without migrating', async () => {
  await openStoreFormat(redis.client, [appending('a')]);
  expect(await redis.client.mget('format', 'steps')).toEqual(['2', null]);
});

test('an older store goes through each migration that it lacks, in order', async () => {
  await openStoreFormat(redis.client, [appending('a')]);
  await openStoreFormat(redis.client, [appending('a'), appending('b'), appending('c')]);
  expect(await redis.client.mget('format', 'steps')).toEqual(['4', 'bc']);
});

test('a newer store is refused and left alone', async () => {
  await redis.client.set('format', 9);
  await expect(openStoreFormat(redis.client, [])).rejects.toThrow('has format 9');
  expect(await redis.client.get('format')).toBe('9');
});
