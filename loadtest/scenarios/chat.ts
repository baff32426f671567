import { comparedStacks } from '../peers/baseline.ts';
import type { Scenario, Series } from '../scenario.ts';
import { Crowd, type StartSystem } from '../users/crowd.ts';
import type { Transport } from '../users/lines.ts';
import { outcomesFor, Talk } from '../users/talk.ts';
import { paceFully } from '../users/timing.ts';

const MESSAGES_PER_USER_SECOND = 3;
const WARM_UP_SHARE = 0.25;
const RATES = { websocket: [300, 1000, 3000], polling: [100, 300, 1000] };

export function chatSeries(name: string, transport: Transport, start: StartSystem): Series {
  return {
    name,
    variant: transport,
    plan: { concurrency: RATES[transport] },
    async open(context) {
      const talk = new Talk(new Crowd(context, await start(context)), transport);
      return async (step) => {
        const { concurrency: perSecond, seconds, requestsPerConnection = Infinity, signal, meter } = step;
        const outcomes = outcomesFor(meter);
        const send = (dueAtMs: number): void => talk.send(dueAtMs, outcomes);
        await talk.resize(perSecond / MESSAGES_PER_USER_SECOND);
        await paceFully({ perSecond, seconds: seconds * WARM_UP_SHARE, signal, meter }, send);
        await talk.drain(signal);

        await step.begin();
        await paceFully({ perSecond, seconds, limit: talk.size * requestsPerConnection, signal, meter }, send);
        await step.end();
        await talk.drain(signal);
        meter.figure('users', talk.size);
      };
    },
  };
}

export const chat: Scenario = {
  name: 'chat',
  summary: 'Pairs of users write to each other, by WebSocket and by polling. Latency is until the recipient has it.',
  unit: 'messages a second',
  plan: { concurrency: RATES.websocket, repeats: 1, seconds: 6 },
  supportsDeployment: true,
  headline: { variant: 'websocket', concurrency: 3000 },
  series: ({ peers }) =>
    (['websocket', 'polling'] as const).flatMap((transport) =>
      comparedStacks(peers).map(({ name, start }) => chatSeries(name, transport, start)),
    ),
};
