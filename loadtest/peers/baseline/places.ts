import { Redis } from 'ioredis';
import type { Point } from '../../../protocol/cell.ts';

const KEY = 'people';

/** Where everyone is. */
export interface Places {
  put(id: string, point: Point): Promise<unknown>;
  remove(id: string): Promise<unknown>;
  /** Ids, the nearest first. */
  nearest(point: Point, radiusMeters: number, count: number): Promise<string[]>;
}

export function redisPlaces(redis: Redis): Places {
  return {
    put: (id, { latitude, longitude }) => redis.geoadd(KEY, longitude, latitude, id),
    remove: (id) => redis.zrem(KEY, id),
    nearest: ({ latitude, longitude }, radiusMeters, count) =>
      redis.geosearch(
        KEY,
        'FROMLONLAT',
        longitude,
        latitude,
        'BYRADIUS',
        radiusMeters,
        'm',
        'ASC',
        'COUNT',
        count,
      ) as Promise<string[]>,
  };
}

export function tile38Places(address: string): Places {
  // Tile38 speaks Redis's protocol, but not the commands that ioredis would greet it with.
  const tile38 = new Redis(address, {
    protocol: 2,
    enableAutoPipelining: true,
    enableReadyCheck: false,
    disableClientInfo: true,
  });
  return {
    put: (id, { latitude, longitude }) => tile38.call('SET', KEY, id, 'POINT', latitude, longitude),
    remove: (id) => tile38.call('DEL', KEY, id),
    async nearest({ latitude, longitude }, radiusMeters, count) {
      const reply = await tile38.call('NEARBY', KEY, 'LIMIT', count, 'IDS', 'POINT', latitude, longitude, radiusMeters);
      return (reply as [cursor: number, ids: string[]])[1];
    },
  };
}
