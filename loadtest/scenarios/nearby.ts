import { setTimeout as sleep } from 'node:timers/promises';
import type { Precision } from '../../protocol/cell.ts';
import { nearbyPeers } from '../peers/baseline.ts';
import type { Scenario, Series } from '../scenario.ts';
import { Area, PLACES } from '../users/area.ts';
import { Crowd, type StartSystem } from '../users/crowd.ts';
import { paceFully } from '../users/timing.ts';
import { watchCpuShares } from './nearby/cpu-shares.ts';
import { Town } from './nearby/town.ts';

const MOVING_SHARE = 0.1;
const WARM_UP_SHARE = 0.25;
/** A change must show within 1.5 s. A later one is in the latency, so a list counts as wrong only if it stays so. */
const CHECK_PAUSE_MS = 1500;
const CHECKS = 4;

export interface Setting {
  place: keyof typeof PLACES;
  precision: Precision;
}

export function nearbySeries(name: string, { place, precision }: Setting, start: StartSystem): Series {
  return {
    name,
    variant: `${place}, ${precision} characters`,
    async open(context) {
      const { spreadMeters, radius } = PLACES[place];
      const town = new Town(new Crowd(context, await start(context)), new Area(spreadMeters, precision), radius);
      return async (step) => {
        const { concurrency, seconds, signal, meter } = step;
        const walk = (forSeconds: number): Promise<number> =>
          paceFully({ perSecond: concurrency * MOVING_SHARE, seconds: forSeconds, signal, meter }, (dueAtMs) =>
            town.move(dueAtMs, meter),
          );
        await town.resize(concurrency);
        await walk(seconds * WARM_UP_SHARE);

        const cpuShares = watchCpuShares('location');
        await step.begin();
        meter.figure('moves a second', (await walk(seconds)) / seconds);
        await step.end();
        for (const [index, share] of cpuShares().entries()) {
          meter.figure(`location ${index + 1}, % of the role's CPU`, 100 * share);
        }

        await town.settle();
        let wrong = town.countWrongLists();
        for (let check = 0; check < CHECKS && wrong > 0 && !signal.aborted; check++) {
          await sleep(CHECK_PAUSE_MS);
          wrong = town.countWrongLists();
        }
        if (!signal.aborted) meter.fail('wrong_list', wrong);
      };
    },
  };
}

const CITY: Setting = { place: 'city', precision: 6 };
const FINE_CITY: Setting = { place: 'city', precision: 7 };
const SETTINGS: Setting[] = [
  CITY,
  FINE_CITY,
  { place: 'venue', precision: 6 },
  { place: 'venue', precision: 7 },
  { place: 'countryside', precision: 6 },
];

function spreadOver(instances: number): Series {
  const series = nearbySeries('proximity', FINE_CITY, (context) =>
    context.startStack({ instances: `location=${instances}` }),
  );
  return { ...series, variant: `${series.variant}, ${instances} location instances` };
}

export const nearby: Scenario = {
  name: 'nearby',
  summary: 'Everyone watches, and a tenth move each second. A request is one move as one sampled watcher sees it.',
  unit: 'users',
  plan: { concurrency: [2000], repeats: 1, seconds: 6 },
  supportsDeployment: true,
  series: ({ peers, deployment }) => [
    ...SETTINGS.map((setting) => ({
      ...nearbySeries('proximity', setting, (context) => context.startStack()),
      plan: setting === CITY ? { concurrency: [500, 2000] } : {},
    })),
    ...(peers ? nearbyPeers() : []).flatMap(({ name, start }) =>
      SETTINGS.map((setting) => nearbySeries(name, setting, start)),
    ),
    ...(deployment ? [] : [2, 4].map(spreadOver)),
  ],
};
