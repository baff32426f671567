import cluster, { type Worker } from 'node:cluster';
import { once } from 'node:events';
import * as z from 'zod';
import { SWITCH_ROLE } from '../runtime/bus/wire.ts';
import { createLog } from '../runtime/log.ts';
import type { Running } from '../runtime/role.ts';
import { readSettings, type RoleSettings } from '../runtime/settings.ts';

const RESTART_PAUSE_MS = 250;

/** Keeps the switch's workers running. No event passes through it. */
export function startPrimary(settings: RoleSettings): Running {
  const log = createLog(SWITCH_ROLE, settings.PROXIMITY_LOG_LEVEL);
  const { PROXIMITY_SWITCH_WORKERS } = readSettings({
    PROXIMITY_SWITCH_WORKERS: z.coerce.number().int().min(1).default(2),
  });
  const workers = new Set<Worker>();
  let stopped = false;

  function fork(): void {
    if (!stopped) workers.add(cluster.fork());
  }

  cluster.on('exit', (worker, code, signal) => {
    workers.delete(worker);
    if (stopped) return;
    log.warn({ code, signal }, 'A worker ended, and is being replaced');
    setTimeout(fork, RESTART_PAUSE_MS);
  });
  for (let count = 0; count < PROXIMITY_SWITCH_WORKERS; count++) fork();

  return {
    async stop(): Promise<void> {
      stopped = true;
      for (const worker of workers) worker.process.kill();
      await Promise.all(Array.from(workers, (worker) => once(worker, 'exit')));
    },
  };
}
