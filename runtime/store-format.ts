import { script, type RedisClient } from './redis.ts';
import advanceFormatLua from './advance-format.lua';

/** Brings the store up by one version. Several processes may run it at once, or again after a crash. */
export type Migration = (store: RedisClient) => Promise<void>;

/** The first entry leads from version 1 to version 2, and so on. */
const MIGRATIONS: Migration[] = [];

const FORMAT_KEY = 'format';

const advanceFormat = script<number>(advanceFormatLua);

/** Marks an empty store, migrates an older one, and refuses a newer one without touching it. */
export async function openStoreFormat(store: RedisClient, migrations = MIGRATIONS): Promise<void> {
  const current = migrations.length + 1;
  await store.set(FORMAT_KEY, current, 'NX');
  let version = Number(await store.get(FORMAT_KEY));
  while (version < current) {
    await migrations[version - 1]!(store);
    version = await advanceFormat(store, [FORMAT_KEY], [version + 1]);
  }
  if (version !== current) {
    throw new Error(`The data has format ${version}, and this release reads up to ${current}. Upgrade Proximity.`);
  }
}
