import { setTimeout as sleep } from 'node:timers/promises';
import { DEFAULT_PRECISION } from '../../protocol/cell.ts';
import { comparedStacks } from '../peers/baseline.ts';
import type { Scenario, Series } from '../scenario.ts';
import { Area, PLACES } from '../users/area.ts';
import { Crowd, type StartSystem } from '../users/crowd.ts';
import { backoffMs, reasonOf, Retries } from '../users/failures.ts';
import { paceTasks } from '../users/timing.ts';
import type { User } from '../users/user.ts';

const PROBES_PER_SECOND = 5;
const { spreadMeters, radius } = PLACES.city;

/** Leaves `users` with `count` members. Those who stay keep their connections. */
async function resize(crowd: Crowd, users: User[], count: number): Promise<void> {
  for (const user of users.splice(count)) user.drop();
  for (const user of await crowd.gather(count - users.length)) users.push(user);
}

/** Memory is counted from before the first user entered, since a process does not give back what a step has used. */
export function idleSeries(name: string, start: StartSystem): Series {
  return {
    name,
    variant: 'idle',
    async open(context) {
      const crowd = new Crowd(context, await start(context));
      const area = new Area(spreadMeters, DEFAULT_PRECISION);
      const probe = await crowd.enter();
      await probe.connect();
      const users: User[] = [];
      let emptyBytes: number | undefined;
      return async (step) => {
        const { concurrency, seconds, signal, meter } = step;
        emptyBytes ??= await step.memoryBytes();
        await resize(crowd, users, concurrency);
        await crowd.setUp(users, (user) => user.connect());
        const drops = users.map((user) => user.drops);

        await step.begin();
        await paceTasks({ perSecond: PROBES_PER_SECOND, seconds, signal, meter }, (dueAtMs) =>
          probe.call('location:set', { cell: area.cellOf(area.anywhere()) }).then(
            () => meter.done(dueAtMs),
            (error: unknown) => meter.fail(reasonOf(error)),
          ),
        );
        const bytes = await step.memoryBytes();
        if (bytes && emptyBytes) meter.figure('KB per connection', (bytes - emptyBytes) / 1024 / concurrency);
        meter.fail('dropped', users.filter((user, index) => user.drops > drops[index]!).length);
      };
    },
  };
}

/** Every connection is cut at the same moment. A user is back once they have their list again. */
export function reconnectSeries(name: string, start: StartSystem): Series {
  return {
    name,
    variant: 'reconnecting at once',
    async open(context) {
      const crowd = new Crowd(context, await start(context));
      const area = new Area(spreadMeters, DEFAULT_PRECISION);
      const users: User[] = [];
      const cells = new Map<User, string>();
      return async (step) => {
        const { concurrency, signal, meter } = step;
        await resize(crowd, users, concurrency);
        const newcomers = users.filter((user) => !cells.has(user));
        for (const user of newcomers) cells.set(user, area.cellOf(area.anywhere()));
        await crowd.setUp(newcomers, (user) => user.lookAround(cells.get(user)!, radius));

        await step.begin();
        const retries = new Retries(signal);
        const cutAtMs = performance.now();
        const comeBack = async (user: User): Promise<void> => {
          const dueAtMs = performance.now() + backoffMs(0);
          user.drop();
          await sleep(Math.max(0, dueAtMs - performance.now()));
          meter.late(performance.now() - dueAtMs);
          await retries.persist(() => user.lookAround(cells.get(user)!, radius, true), 1);
          meter.done(cutAtMs);
        };
        let missing = 0;
        const giveUp = (error: unknown): void => {
          meter.fail(reasonOf(error));
          missing++;
        };
        await Promise.all(users.map((user) => comeBack(user).catch(giveUp)));
        if (missing === 0) meter.figure('s until the last is back', (performance.now() - cutAtMs) / 1000);
        retries.report(meter);
      };
    },
  };
}

export const connections: Scenario = {
  name: 'connections',
  summary: 'The memory that an idle connection takes over the whole stack, and everyone reconnecting at once.',
  unit: 'connections',
  plan: { concurrency: [2000, 8000], repeats: 1, seconds: 8 },
  supportsDeployment: true,
  series: ({ peers }) =>
    [idleSeries, reconnectSeries].flatMap((series) =>
      comparedStacks(peers).map(({ name, start }) => series(name, start)),
    ),
};
