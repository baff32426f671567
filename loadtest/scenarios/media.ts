import { StepMeter } from '../meter.ts';
import type { Scenario, Series, Step } from '../scenario.ts';
import { Crowd } from '../users/crowd.ts';
import { reasonOf } from '../users/failures.ts';
import { generatePhoto } from '../users/photo.ts';
import { outcomesFor, Talk } from '../users/talk.ts';
import { paceFully, paceTasks } from '../users/timing.ts';
import { jsonOf, type User } from '../users/user.ts';

const MEGAPIXELS = 12;
const USERS = 20;
const CHAT_PER_SECOND = 50;

/** Runs `load` beside a light chat, whose failures and losses count, and whose delay is reported apart. */
async function besideChat(talk: Talk, step: Step, load: () => Promise<void>): Promise<void> {
  const delays = new StepMeter();
  const outcomes = { ...outcomesFor(step.meter), delivered: (latencyMs: number) => delays.record(latencyMs) };
  const loaded = new AbortController();
  const chatting = paceFully(
    { perSecond: CHAT_PER_SECOND, seconds: Infinity, signal: loaded.signal, meter: delays },
    (dueAtMs) => talk.send(dueAtMs, outcomes),
  );
  await load().finally(() => loaded.abort());
  await chatting;
  await talk.drain(step.signal);
  const { latencyMs } = delays.read();
  if (!latencyMs) return;
  step.meter.figure('chat p50 ms', latencyMs.p50);
  step.meter.figure('chat p99 ms', latencyMs.p99);
}

/** Gives what to do for each request. */
type Prepare = (users: User[], photo: Buffer) => Promise<(index: number) => Promise<unknown>>;

function mediaSeries(variant: string, concurrency: number[], prepare: Prepare): Series {
  return {
    name: 'proximity',
    variant,
    plan: { concurrency },
    async open(context) {
      const [stack, photo] = await Promise.all([context.startStack(), generatePhoto(MEGAPIXELS)]);
      const crowd = new Crowd(context, stack);
      const talk = new Talk(crowd);
      const request = await prepare(await crowd.gather(USERS), photo);
      return async (step) => {
        const { concurrency: perSecond, seconds, signal, meter } = step;
        await talk.resize(USERS);
        await step.begin();
        await besideChat(talk, step, async () => {
          await paceTasks({ perSecond, seconds, signal, meter }, (dueAtMs, index) =>
            request(index).then(
              () => meter.done(dueAtMs),
              (error: unknown) => meter.fail(reasonOf(error)),
            ),
          );
          await step.end();
        });
        meter.figure('MB in the original', photo.length / 1e6);
      };
    },
  };
}

const uploads: Prepare = (users, photo) =>
  Promise.resolve((index) => users[index % users.length]!.fetch('POST', '/api/media', photo));

const downloads: Prepare = async ([owner], photo) => {
  const { url } = jsonOf<'media:upload'>(await owner!.fetch('POST', '/api/media', photo));
  return () => owner!.fetch('GET', url);
};

export const media: Scenario = {
  name: 'media',
  summary: 'Uploads and downloads of a 12-megapixel photo, and how much they delay a light chat.',
  unit: 'requests a second',
  plan: { concurrency: [1, 2], repeats: 1, seconds: 8 },
  supportsDeployment: true,
  series: () => [mediaSeries('uploads', [1, 2], uploads), mediaSeries('downloads', [30, 100, 300], downloads)],
};
