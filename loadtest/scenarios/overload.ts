import { StepMeter } from '../meter.ts';
import type { Scenario, Step } from '../scenario.ts';
import { Crowd } from '../users/crowd.ts';
import { outcomesFor, Talk, type Outcomes } from '../users/talk.ts';
import { paceFully, until } from '../users/timing.ts';

const FIRST_RATE = 250;
const MAX_RATE = 128_000;
const BISECTIONS = 2;
/** A rate is carried if nothing is refused or lost, and p99 stays under this. */
const CARRIED_P99_MS = 250;
/** A trial of a rate takes this share of the step's time. */
const TRIAL_SHARE = 0.2;
const OVERLOAD_FACTOR = 2;
/** Of the carried rate: the load before the overload, and after it. */
const CALM_SHARE = 0.25;
/** Latency is normal below twice the p99 from before the overload, or below this. */
const NORMAL_FLOOR_MS = 50;
/** Of the step's time: how long latency must stay normal. */
const STAYS_NORMAL_SHARE = 0.1;
const RECOVERY_MAX_SECONDS = 30;
const MEMORY_PAUSE_MS = 500;

/** The p99 at this rate. Infinite if anything was refused or lost, which a search for the limit must expect. */
async function trial(talk: Talk, { seconds, signal }: Step, perSecond: number): Promise<number> {
  const meter = new StepMeter();
  const outcomes = outcomesFor(meter);
  // Brings back anyone whom the last trial cost their connection.
  await talk.resize(talk.size);
  await paceFully({ perSecond, seconds: seconds * TRIAL_SHARE, signal, meter }, (due) => talk.send(due, outcomes));
  await talk.drain(signal);
  const { latencyMs, failures, lost } = meter.read();
  return latencyMs && lost === 0 && Object.keys(failures).length === 0 ? latencyMs.p99 : Infinity;
}

async function findCapacity(talk: Talk, step: Step): Promise<number> {
  // A backlog needs time to show, so a short trial must be held to less.
  const limitMs = Math.min(CARRIED_P99_MS, (1000 * step.seconds * TRIAL_SHARE) / 2);
  // A second try, so that cold code or one pause does not end the search early.
  const carries = async (rate: number): Promise<boolean> =>
    (await trial(talk, step, rate)) < limitMs || (await trial(talk, step, rate)) < limitMs;
  let [low, high] = [0, FIRST_RATE];
  while (high <= MAX_RATE && (await carries(high))) [low, high] = [high, 2 * high];
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = (low + high) / 2;
    if ((await trial(talk, step, middle)) < limitMs) low = middle;
    else high = middle;
  }
  return low;
}

/** Keeps up a calm load until latency has been normal for a while. Gives how long after its start that began. */
async function recover(talk: Talk, step: Step, perSecond: number, normalMs: number): Promise<number | undefined> {
  const startMs = performance.now();
  const normal = new AbortController();
  let lastBadAtMs = startMs;
  const bad = (dueAtMs: number): void => void (lastBadAtMs = Math.max(lastBadAtMs, dueAtMs));
  const outcomes: Outcomes = {
    delivered(latencyMs, dueAtMs) {
      if (latencyMs > normalMs) bad(dueAtMs);
      else if (dueAtMs - lastBadAtMs > 1000 * step.seconds * STAYS_NORMAL_SHARE) normal.abort();
    },
    refused: (_, dueAtMs) => bad(dueAtMs),
    lost(dueAtMs) {
      bad(dueAtMs);
      step.meter.lose();
    },
  };
  const signal = AbortSignal.any([step.signal, normal.signal]);
  await paceFully({ perSecond, seconds: RECOVERY_MAX_SECONDS, signal, meter: new StepMeter() }, (dueAtMs) =>
    talk.send(dueAtMs, outcomes),
  );
  await talk.drain(step.signal);
  return normal.signal.aborted ? lastBadAtMs - startMs : undefined;
}

async function peakMemoryBytes(step: Step, stop: AbortSignal): Promise<number> {
  let peak = 0;
  do peak = Math.max(peak, (await step.memoryBytes()) ?? 0);
  while (!(await until(() => stop.aborted, MEMORY_PAUSE_MS, stop)));
  return peak;
}

async function runOverload(talk: Talk, step: Step): Promise<void> {
  const { concurrency, seconds, signal, meter } = step;
  await talk.resize(concurrency);
  const capacity = await findCapacity(talk, step);
  if (capacity === 0) return meter.fail('carries_nothing');
  const calmRate = capacity * CALM_SHARE;
  const calmP99Ms = Math.min(CARRIED_P99_MS, await trial(talk, step, calmRate));
  const calmBytes = await step.memoryBytes();

  // Refusing is the right answer to an overload. A timeout is not, and counts as a failure.
  const refusals = new StepMeter();
  const outcomes: Outcomes = {
    ...outcomesFor(meter),
    refused: (reason, dueAtMs) => (reason === 'overloaded' ? refusals.done(dueAtMs) : meter.fail(reason)),
  };
  await step.begin();
  const over = new AbortController();
  const peak = peakMemoryBytes(step, over.signal);
  const sent = await paceFully({ perSecond: capacity * OVERLOAD_FACTOR, seconds, signal, meter }, (dueAtMs) =>
    talk.send(dueAtMs, outcomes),
  );
  const [recoveryMs] = await Promise.all([
    recover(talk, step, calmRate, Math.max(NORMAL_FLOOR_MS, 2 * calmP99Ms)),
    step.end(),
  ]).finally(() => over.abort());

  meter.figure('messages a second carried', capacity);
  meter.figure('% refused', (100 * refusals.requests) / sent);
  const { latencyMs } = refusals.read();
  if (latencyMs) {
    meter.figure('refusal p50 ms', latencyMs.p50);
    meter.figure('refusal p99 ms', latencyMs.p99);
  }
  if (calmBytes) {
    meter.figure('MB before', calmBytes / 2 ** 20);
    meter.figure('MB at the peak', (await peak) / 2 ** 20);
  }
  if (recoveryMs !== undefined) meter.figure('s until latency is normal', recoveryMs / 1000);
  else if (!signal.aborted) meter.fail('not_recovered');
}

export const overload: Scenario = {
  name: 'overload',
  summary: 'Finds the rate of chat that the stack carries, offers twice that, and times the refusals and the recovery.',
  unit: 'users',
  plan: { concurrency: [1000], repeats: 1, seconds: 10 },
  supportsDeployment: true,
  series: () => [
    {
      name: 'proximity',
      variant: 'twice its capacity',
      async open(context) {
        const talk = new Talk(new Crowd(context, await context.startStack()));
        return (step) => runOverload(talk, step);
      },
    },
  ],
};
