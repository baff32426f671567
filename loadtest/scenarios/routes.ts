import type { Scenario, Step } from '../scenario.ts';
import { Crowd } from '../users/crowd.ts';
import { reasonOf } from '../users/failures.ts';
import { NEED_PUSH_ORIGIN, PUSH_ORIGIN, ROUTES, type Prepare } from './routes/table.ts';
import { World } from './routes/world.ts';

const MIN_CALLS = 3;
const MAX_CALLS = 30;

/** One call at a time, so that each is timed on a quiet server. Throughput and CPU include the preparing. */
async function timeCalls(world: World, prepare: Prepare, step: Step): Promise<void> {
  const { seconds, requestsPerConnection = MAX_CALLS, signal, meter } = step;
  const timeOne = async (): Promise<void> => {
    const call = await prepare(world);
    const dueAtMs = performance.now();
    await call().then(
      () => meter.done(dueAtMs),
      (error: unknown) => meter.fail(reasonOf(error)),
    );
  };
  await timeOne();
  await step.begin();
  const endMs = performance.now() + seconds * 1000;
  for (let calls = 0; calls < requestsPerConnection && !signal.aborted; calls++) {
    if (calls >= MIN_CALLS && performance.now() > endMs) break;
    await timeOne();
  }
}

export const routes: Scenario = {
  name: 'routes',
  summary: 'Times each event and route on a small input and on one ten times larger. Compare the latencies.',
  unit: 'items',
  plan: { concurrency: [20, 200], repeats: 1, seconds: 0.5 },
  supportsDeployment: true,
  sharesContext: true,
  series({ deployment }) {
    let crowd: Crowd | undefined;
    const worlds = new Map<number, World>();
    return Object.entries(ROUTES).flatMap(([items, rows]) =>
      rows.map(([name, prepare]) => ({
        name: 'proximity',
        variant: `${name}, by ${items}`,
        whySkip: () =>
          deployment && NEED_PUSH_ORIGIN.includes(name) ? 'a deployment allows only real push services' : undefined,
        async open(context) {
          const people = (crowd ??= new Crowd(
            context,
            await context.startStack({ env: { PROXIMITY_PUSH_ORIGINS: PUSH_ORIGIN } }),
          ));
          return (step) => {
            const size = step.concurrency;
            if (!worlds.has(size)) worlds.set(size, new World(people, size));
            return timeCalls(worlds.get(size)!, prepare, step);
          };
        },
      })),
    );
  },
};
