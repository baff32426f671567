import type { Measurement } from '../master/step.ts';
import type { Scenario } from '../scenario.ts';

export interface Run extends Measurement {
  name: string;
  variant: string;
  concurrency: number;
  repeat: number;
}

export interface Detail {
  scenario: string;
  summary: string;
  unit: string;
  command: string;
  startedAt: string;
  /** The generator's. */
  machine: { cpu: string; cores: number; memoryBytes: number; system: string; node: string };
  interrupted: boolean;
  /** Series that could not be finished. */
  errors: { name: string; variant: string; message: string }[];
  runs: Run[];
}

export interface Headline {
  name: string;
  requestsPerSecond: number | undefined;
  p99Ms: number | undefined;
}

export function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key): [Key, Item[]][] {
  const groups = new Map<Key, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

export function median(values: (number | undefined)[]): number | undefined {
  const sorted = values.filter((value) => value !== undefined).sort((a, b) => a - b);
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? undefined : (low + high) / 2;
}

export const failuresOf = (run: Run): number => Object.values(run.failures).reduce((sum, count) => sum + count, 0);

/** One row for each system: the scenario's headline step, or else its first variant at the highest concurrency. */
export function headlines(runs: Run[], headline: Scenario['headline']): Headline[] {
  return groupBy(runs, (run) => run.name).map(([name, own]) => {
    const { variant } = own.find((run) => run.variant === headline?.variant) ?? own[0] ?? {};
    const steps = own.filter((run) => run.variant === variant);
    const { concurrency } = steps.find((run) => run.concurrency === headline?.concurrency) ?? steps.at(-1) ?? {};
    const repeats = steps.filter((run) => run.concurrency === concurrency);
    return {
      name,
      requestsPerSecond: median(repeats.map((run) => run.requestsPerSecond)),
      p99Ms: median(repeats.map((run) => run.latencyMs?.p99)),
    };
  });
}
