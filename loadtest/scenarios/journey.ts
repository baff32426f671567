import { randomInt } from 'node:crypto';
import { DEFAULT_PRECISION } from '../../protocol/cell.ts';
import type { Scenario, Series, Step } from '../scenario.ts';
import { Area, PLACES } from '../users/area.ts';
import { Crowd } from '../users/crowd.ts';
import { reasonOf, Retries } from '../users/failures.ts';
import { paceTasks, until } from '../users/timing.ts';
import { ACK_TIMEOUT_MS, type User } from '../users/user.ts';
import { machineLimits } from './servers/limits.ts';

const USERS = [10, 100, 1000, 10_000];
const ARRIVAL_SECONDS = [1, 2, 5, 10];
/** Beside one for each user: the HTTP connections, and Node's own. */
const SPARE_DESCRIPTORS = 500;
const { spreadMeters } = PLACES.city;
/** As wide as the web client would go by itself for the first few, who have nobody nearer. */
const radius = 50_000;

function whySkip(users: number): string | undefined {
  const [needed, { descriptors }] = [users + SPARE_DESCRIPTORS, machineLimits()];
  return needed > descriptors ? `it needs ${needed} file descriptors, and \`ulimit -n\` is ${descriptors}` : undefined;
}

async function runJourneys(crowd: Crowd, step: Step): Promise<void> {
  const { concurrency, seconds, signal, meter } = step;
  const area = new Area(spreadMeters, DEFAULT_PRECISION);
  const retries = new Retries(signal);
  const users = new Map<string, User>();
  /** Senders whose message has arrived, and those whose message was acknowledged, with its recipient. */
  const arrived = new Set<string>();
  const acknowledged = new Map<string, string>();

  async function enter(): Promise<User> {
    const user = await retries.persist(() => crowd.enter());
    users.set(user.id, user);
    user.on('chat:message', ({ from, to }) => to === user.id && arrived.add(from));
    return user;
  }

  async function travel(dueAtMs: number): Promise<void> {
    const user = await enter();
    const cell = area.cellOf(area.anywhere());
    const { upsert = [] } = await retries.persist(() => user.lookAround(cell, radius));
    const others = upsert.filter(({ id }) => id !== user.id);
    if (others.length === 0) return meter.fail('empty_list');
    const to = others[randomInt(others.length)]!.id;
    await retries.persist(async () => {
      await user.connect();
      await user.call('chat:send', { to, clientId: 'hello', text: 'Hello! I have just arrived.' });
    });
    acknowledged.set(user.id, to);
    meter.done(dueAtMs);
  }

  // So that the first to arrive has someone to write to.
  const host = await enter();
  await retries.persist(() => host.lookAround(area.cellOf([0, 0]), radius));

  await step.begin();
  const startMs = performance.now();
  await paceTasks({ perSecond: concurrency / seconds, seconds, limit: concurrency, signal, meter }, (dueAtMs) =>
    travel(dueAtMs).catch((error: unknown) => meter.fail(reasonOf(error))),
  );
  meter.figure('s until the last is done', (performance.now() - startMs) / 1000);
  retries.report(meter);
  await step.end();

  // A recipient who was offline for a moment would read the message from history, which is no loss.
  const missing = (): number =>
    [...acknowledged].filter(([from, to]) => !arrived.has(from) && users.get(to)?.drops === 0).length;
  if (!(await until(() => missing() === 0, ACK_TIMEOUT_MS, signal)) && !signal.aborted) meter.lose(missing());
  for (const user of users.values()) user.drop();
}

function journeySeries(seconds: number, concurrency: number[]): Series {
  return {
    name: 'proximity',
    variant: `arriving over ${seconds} s`,
    plan: { seconds, concurrency },
    whySkip,
    async open(context) {
      const crowd = new Crowd(context, await context.startStack());
      return (step) => runJourneys(crowd, step);
    },
  };
}

export const journey: Scenario = {
  name: 'journey',
  summary: 'New users enter, look around and write to someone nearby. They retry as the web client does.',
  unit: 'users',
  plan: { concurrency: USERS, repeats: 1, seconds: 10 },
  supportsDeployment: true,
  series: () => [...ARRIVAL_SECONDS.map((seconds) => journeySeries(seconds, USERS)), journeySeries(20, [20_000])],
};
