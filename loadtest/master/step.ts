import { once, setMaxListeners } from 'node:events';
import type { EventLoopUtilization } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Reading, StepMeter } from '../meter.ts';
import type { RunStep, Step } from '../scenario.ts';
import { memoryOf, type Probe, type Resources, resourcesOf, type Sample, usedBetween } from './probe.ts';

const SNAPSHOT_AT = 0.7;
const TICK_MS = 50;
/** What a step gets besides twice its length, for set-up, stragglers and tear-down. */
const ALLOWANCE_MS = 300_000;
const ABORT_GRACE_MS = 10_000;
const BUSY = 0.9;
const LATE_MS = 50;

export interface Measurement extends Reading {
  seconds: number;
  requestsPerSecond: number;
  /** Missing for a deployment without a profiler. */
  resources?: Resources;
  generatorCpuPercent?: number;
  /** Why the generator, and not the system, may have set these figures. */
  generatorLimit?: string;
}

export interface StepOptions extends Pick<Step, 'concurrency' | 'seconds' | 'requestsPerConnection' | 'signal'> {
  probe?: Probe;
  progress(text: string): void;
}

interface Window {
  seconds: number;
  resources?: Resources;
  /** The share of the time for which the busiest generator was working. */
  busiest: number;
  /** Of all generators together, where they share the machine with the system under test. */
  generatorCpuPercent?: number;
}

function generatorLimit(
  { busiest, generatorCpuPercent = 0, resources }: Window,
  lateP99Ms: number,
): string | undefined {
  if (busiest > BUSY) return `it was busy ${Math.min(100, Math.round(busiest * 100))}% of the time`;
  if (lateP99Ms > LATE_MS) return `it sent 1% of requests over ${Math.round(lateP99Ms)} ms late`;
  const isMachineFull = resources && resources.system.cpuPercent > BUSY * 100 * resources.system.cores;
  if (isMachineFull && generatorCpuPercent > resources.cpuPercent)
    return 'it took more of a full machine than the system';
  return undefined;
}

/** Rejects a while after the signal, for work that does not heed it. */
export async function unlessStuck<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  const settled = new AbortController();
  const giveUp = async (): Promise<never> => {
    if (!signal.aborted) await once(signal, 'abort', settled);
    await sleep(ABORT_GRACE_MS, undefined, settled);
    throw signal.reason;
  };
  return Promise.race([work, giveUp()]).finally(() => settled.abort());
}

export async function measureStep(run: RunStep, { probe, progress, ...asked }: StepOptions): Promise<Measurement> {
  const { concurrency, seconds, requestsPerConnection = Infinity } = asked;
  const meter = new StepMeter();
  const overrun = new AbortController();
  const deadline = setTimeout(() => overrun.abort(new Error('The step did not end.')), seconds * 2000 + ALLOWANCE_MS);
  const signal = AbortSignal.any([asked.signal, overrun.signal]);
  // Every simulated user may wait on it.
  setMaxListeners(Infinity, signal);

  let began: { atMs: number; loop: EventLoopUtilization; cpu: NodeJS.CpuUsage; sample?: Sample } | undefined;
  let snapshot: Promise<Sample> | undefined;
  let ticker: NodeJS.Timeout | undefined;
  let ending: Promise<Window> | undefined;

  async function begin(): Promise<void> {
    const sample = await probe?.(false);
    const atMs = performance.now();
    began = { atMs, loop: performance.eventLoopUtilization(), cpu: process.cpuUsage(), sample };
    meter.forgetWarmUp();
    clearInterval(ticker);
    ticker = setInterval(() => {
      const byTime = (performance.now() - atMs) / (seconds * 1000);
      const done = Math.max(byTime, meter.requests / (concurrency * requestsPerConnection));
      progress(`${Math.min(100, Math.round(done * 100))}%`);
      if (done < SNAPSHOT_AT || snapshot) return;
      snapshot = probe?.(true);
      // The failure is reported when the step ends.
      snapshot?.catch(() => undefined);
    }, TICK_MS);
  }

  async function stopClock(): Promise<Window> {
    clearInterval(ticker);
    if (!began) throw new Error('The step ended before it began to measure.');
    const measured = (performance.now() - began.atMs) / 1000;
    const { utilization } = performance.eventLoopUtilization(began.loop);
    const { user, system } = process.cpuUsage(began.cpu);
    const first = began.sample;
    if (!probe || !first) return { seconds: measured, busiest: utilization };
    const last = await probe(!snapshot);
    const peak = (await snapshot) ?? last;
    // Up to the snapshot, because a generator's process may be gone by the end.
    const shares = usedBetween(first, peak, 'generators').map((p) => p.cpuSeconds / (peak.atSeconds - first.atSeconds));
    const generatorCores = shares.reduce((sum, share) => sum + share, (user + system) / 1e6 / measured);
    return {
      seconds: measured,
      resources: resourcesOf(first, peak, last),
      busiest: Math.max(utilization, ...shares),
      generatorCpuPercent: last.isLocal ? 100 * generatorCores : undefined,
    };
  }

  try {
    progress('setting up');
    const end = async (): Promise<void> => void (await (ending ??= stopClock()));
    const memoryBytes = async (): Promise<number | undefined> => probe && memoryOf(await probe(true));
    await unlessStuck(run({ ...asked, signal, meter, begin, end, memoryBytes }), signal);
    signal.throwIfAborted();
    const window = await (ending ??= stopClock());
    const reading = meter.read();
    return {
      requestsPerSecond: reading.requests / window.seconds,
      ...reading,
      seconds: window.seconds,
      resources: window.resources,
      generatorCpuPercent: window.generatorCpuPercent,
      generatorLimit: generatorLimit(window, reading.lateP99Ms),
    };
  } finally {
    clearTimeout(deadline);
    clearInterval(ticker);
  }
}
