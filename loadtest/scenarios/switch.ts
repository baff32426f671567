import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { readSettings } from '../../runtime/settings.ts';
import { StepMeter } from '../meter.ts';
import type { Plan, RunStep, Scenario, Series, SeriesContext } from '../scenario.ts';
import type { EndOptions, Load, Work } from './switch/ends.ts';
import { SYSTEMS, type SystemName } from './switch/systems.ts';

const SMALL_BYTES = 64;
const LARGE_BYTES = 16 * 1024;
const HEADLINE = { variant: 'small requests', concurrency: 512 };
/** The first lets the compiler settle, and the second lets buffers grow to a step's load. */
const FIRST_WARM_UP_SECONDS = 1;
const STEP_WARM_UP_SECONDS = 0.2;
const BRIEF_PLAN: Partial<Plan> = { concurrency: [1, 512], seconds: 1 };
const FAN_OUT_AUDIENCE = 3;
/** A sender uses one worker, so it takes several to give more workers anything to do. */
const SPREAD_SENDERS = 4;
/** Senders of one role spread over the workers 1.5 s after the last has joined, which can reorder what is in flight. */
const SETTLE_MS = 1600;

const processCount = z.coerce.number().int().min(1).max(64);
const SETTINGS = {
  LOADTEST_CALLERS: processCount.optional(),
  LOADTEST_RESPONDERS: processCount.optional(),
  LOADTEST_SWITCH_WORKERS: processCount.default(2),
};

/** The process's next message. Rejects if it ends first. */
async function answerOf(child: ChildProcess, signal: AbortSignal): Promise<string> {
  const answered = new AbortController();
  const options = { signal: AbortSignal.any([signal, answered.signal]) };
  const ended = async (): Promise<never> => {
    if (child.connected) await once(child, 'disconnect', options);
    throw new Error('A caller or a responder ended.');
  };
  try {
    const [answer] = (await Promise.race([once(child, 'message', options), ended()])) as [string];
    return answer;
  } finally {
    answered.abort();
  }
}

async function open(context: SeriesContext, system: SystemName, work: Work, workers: number): Promise<RunStep> {
  const address = await SYSTEMS[system].start(context, workers);

  // Both sides count as the system under test, since most of its cost is in the library that they call.
  function startEnds(side: EndOptions['side'], count: number): Promise<ChildProcess[]> {
    const startEnd = async (_: unknown, index: number): Promise<ChildProcess> => {
      const options: EndOptions = { ...work, system, address, side, index };
      const args = [context.script('switch-end'), JSON.stringify(options)];
      const child = await context.startProcess({ name: side, command: process.execPath, args, ipc: true });
      await answerOf(child, context.signal);
      return child;
    };
    return Promise.all(Array.from({ length: count }, startEnd));
  }
  const responders = await startEnds('responder', work.responders);
  const callers = await startEnds('caller', work.callers);
  if (work.callers > 1 || work.responders > 1) await sleep(SETTLE_MS, undefined, { signal: context.signal });

  /** Shares what is in flight among the ends, and gives what each has recorded. */
  function drive(ends: ChildProcess[], load: Load, signal: AbortSignal): Promise<string[]> {
    return Promise.all(
      ends.map((child, index) => {
        child.send({ ...load, inFlight: Math.floor((load.inFlight + index) / ends.length) } satisfies Load);
        return answerOf(child, signal);
      }),
    );
  }

  let warmUpSeconds = FIRST_WARM_UP_SECONDS;
  let aloneP50Ms: number | undefined;
  return async (step) => {
    const { concurrency: inFlight, meter, signal } = step;
    const warmUp = await drive(callers, { inFlight, seconds: warmUpSeconds }, signal);
    for (const exported of warmUp) meter.merge(exported);
    warmUpSeconds = STEP_WARM_UP_SECONDS;

    const load = { inFlight, seconds: step.seconds, limit: step.requestsPerConnection };
    await step.begin();
    const recorded = await drive(callers, load, signal);
    await step.end();
    for (const exported of [...recorded, ...(await drive(responders, load, signal))]) meter.merge(exported);

    if (inFlight === 1) {
      const alone = new StepMeter();
      for (const exported of recorded) alone.merge(exported);
      aloneP50Ms = alone.read().latencyMs?.p50;
    }
    if (aloneP50Ms !== undefined) meter.figure('p50 ms with one in flight', aloneP50Ms);
  };
}

export const switchScenario: Scenario = {
  name: 'switch',
  summary: 'Request and reply, and fan-out, straight against the event switch',
  unit: 'events in flight',
  plan: { concurrency: [1, 32, HEADLINE.concurrency], repeats: 1, seconds: 2 },
  headline: HEADLINE,

  series({ peers }) {
    const settings = readSettings(SETTINGS);
    const workOf = (kind: Work['kind'], textBytes: number, senders = 1): Work => ({
      kind,
      textBytes,
      callers: settings.LOADTEST_CALLERS ?? senders,
      responders: settings.LOADTEST_RESPONDERS ?? (kind === 'fan-out' ? FAN_OUT_AUDIENCE : senders),
    });
    const names = peers ? (Object.keys(SYSTEMS) as SystemName[]) : (['proximity'] as const);
    const compare = (variant: string, work: Work, plan?: Partial<Plan>): Series[] =>
      names.map((name) => ({
        name,
        variant,
        plan,
        open: (context) => open(context, name, work, settings.LOADTEST_SWITCH_WORKERS),
      }));
    const spread = workOf('requests', SMALL_BYTES, SPREAD_SENDERS);

    return [
      ...compare(HEADLINE.variant, workOf('requests', SMALL_BYTES)),
      ...compare('16 KB requests', workOf('requests', LARGE_BYTES), BRIEF_PLAN),
      ...compare('small fan-out', workOf('fan-out', SMALL_BYTES), BRIEF_PLAN),
      ...compare('16 KB fan-out', workOf('fan-out', LARGE_BYTES), BRIEF_PLAN),
      ...[1, 2, 4].map((workers): Series => ({
        name: 'proximity',
        variant: `small requests from ${spread.callers} to ${spread.responders}, workers: ${workers}`,
        plan: { ...BRIEF_PLAN, concurrency: [HEADLINE.concurrency] },
        open: (context) => open(context, 'proximity', spread, workers),
      })),
    ];
  },
};
