import { setTimeout as sleep } from 'node:timers/promises';
import { pace, type Pace } from '../pacer.ts';

const POLL_MS = 20;

/** False if the time ran out, or the run was stopped, before the condition held. */
export async function until(holds: () => boolean, timeoutMs: number, signal: AbortSignal): Promise<boolean> {
  const giveUpAtMs = performance.now() + timeoutMs;
  while (!holds()) {
    if (signal.aborted || performance.now() > giveUpAtMs) return false;
    await sleep(POLL_MS);
  }
  return true;
}

/** `pace`, which also waits out the last request's share of the time, so that a slow rate is not overstated. */
export async function paceFully(how: Pace, send: (dueAtMs: number, index: number) => void): Promise<number> {
  const startMs = performance.now();
  const sent = await pace(how, send);
  const endMs = startMs + 1000 * Math.min(how.seconds, sent / how.perSecond);
  await until(() => false, endMs - performance.now(), how.signal);
  return sent;
}

/** Runs a task for each beat of the pace, never waiting for the one before, and then waits for them all. */
export async function paceTasks(how: Pace, run: (dueAtMs: number, index: number) => Promise<void>): Promise<void> {
  const tasks: Promise<void>[] = [];
  await paceFully(how, (dueAtMs, index) => tasks.push(run(dueAtMs, index)));
  if (how.signal.aborted) return;
  let finished = false;
  const all = Promise.all(tasks).finally(() => (finished = true));
  await Promise.race([all, until(() => finished, Infinity, how.signal)]);
}
