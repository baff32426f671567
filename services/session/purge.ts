import { setTimeout as pause } from 'node:timers/promises';
import { Cluster, type Redis } from 'ioredis';
import type { RedisClient } from '../../runtime/redis.ts';

/** `erased` counts erasures, `purged` is that count as the last rewrite began, and `purgedAtMs` is when it did. */
export const PURGE_KEY = '{erasures}:purge';

/** A rewrite costs as much as the store is large, so erasures share one. */
const MIN_INTERVAL_MS = 60 * 60 * 1000;
const POLL_MS = 200;

/** Deleted data stays in an append-only file until it is rewritten. This does so, if anything was erased since. */
export async function purgeFiles(store: RedisClient, nowMs: number): Promise<void> {
  const { erased, purged, purgedAtMs = 0 } = await store.hgetall(PURGE_KEY);
  if (erased === undefined || erased === purged || nowMs - Number(purgedAtMs) < MIN_INTERVAL_MS) return;
  // Replicas keep files of their own. One node at a time, since they may share a disk.
  for (const node of store instanceof Cluster ? store.nodes('all') : [store]) await rewrite(node);
  await store.hset(PURGE_KEY, { purged: erased, purgedAtMs: nowMs });
}

async function rewrite(node: Redis): Promise<void> {
  // A rewrite that is under way may have begun before the erasure.
  if (!(await whenIdle(node)).includes('aof_enabled:1')) return;
  await node.bgrewriteaof();
  if (!(await whenIdle(node)).includes('aof_last_bgrewrite_status:ok')) {
    throw new Error('Redis could not rewrite its append-only file, so erased data is still in it.');
  }
}

async function whenIdle(node: Redis): Promise<string> {
  for (;;) {
    const info = await node.info('persistence');
    if (!/aof_rewrite_(?:in_progress|scheduled):1/.test(info)) return info;
    await pause(POLL_MS, undefined, { ref: false });
  }
}
