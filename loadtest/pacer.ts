import { setTimeout as sleep } from 'node:timers/promises';
import type { Meter } from './scenario.ts';

export interface Pace {
  perSecond: number;
  seconds: number;
  /** Stops sooner, after this many. */
  limit?: number;
  signal: AbortSignal;
  meter: Pick<Meter, 'late'>;
}

/**
 * Calls `send` on an even schedule that never waits for answers, so a stalled system cannot slow its own test.
 * `dueAtMs` is for `meter.done()`. Resolves with the number sent; waiting for the last answers is the caller's job.
 */
export async function pace(
  { perSecond, seconds, limit = Infinity, signal, meter }: Pace,
  send: (dueAtMs: number, index: number) => void,
): Promise<number> {
  const total = Math.min(limit, Math.ceil(perSecond * seconds));
  const startMs = performance.now();
  const dueAt = (index: number): number => startMs + (index * 1000) / perSecond;
  let sent = 0;
  while (sent < total && !signal.aborted) {
    // Read once for each batch, so that a generator that has fallen behind still yields to its sockets.
    const nowMs = performance.now();
    for (; sent < total && dueAt(sent) <= nowMs; sent++) {
      meter.late(performance.now() - dueAt(sent));
      send(dueAt(sent), sent);
    }
    if (sent < total) await sleep(Math.min(100, Math.max(0, dueAt(sent) - performance.now())));
  }
  return sent;
}
