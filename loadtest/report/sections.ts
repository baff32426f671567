import { megabytes } from './format.ts';
import { drawPlot, type Line } from './plot.ts';
import { type Detail, failuresOf, groupBy, median, type Run } from './results.ts';

const MAX_LINES = 6;

interface Measure {
  key: string;
  title: string;
  of(run: Run): number | undefined;
  isLogarithmic?: boolean;
  /** How repeats become one point. */
  combine?: typeof median;
}

const MEASURES: Measure[] = [
  { key: 'throughput', title: 'Throughput, per second', of: (run) => run.requestsPerSecond },
  { key: 'p50', title: 'Median latency, ms', of: (run) => run.latencyMs?.p50, isLogarithmic: true },
  { key: 'p99', title: '99th percentile latency, ms', of: (run) => run.latencyMs?.p99, isLogarithmic: true },
  { key: 'cpu', title: 'CPU, % of one core', of: (run) => run.resources?.cpuPercent },
  { key: 'memory', title: 'Memory, MB', of: (run) => megabytes(run.resources?.memoryBytes) },
  {
    key: 'failures',
    title: 'Failures and losses',
    of: (run) => failuresOf(run) + run.lost,
    // A median would hide the one repeat that failed.
    combine: (values) => Math.max(...values.map((value) => value ?? 0)),
  },
];

export interface Section {
  title: string;
  runs: Run[];
  plots: { fileName: string; svg: string }[];
}

/** Systems that did the same work share a section. The other variants share one, or one for each first phrase. */
export function sectionsOf({ scenario, unit, runs }: Detail): Section[] {
  const alone = groupBy(runs, (run) => run.variant)
    .filter(([, same]) => new Set(same.map((run) => run.name)).size === 1)
    .map(([variant]) => variant);
  const titleOf = ({ name, variant }: Run): string => {
    if (!alone.includes(variant)) return variant;
    return alone.length > MAX_LINES ? `${name}: ${variant.split(',')[0]}` : name;
  };
  const names = [...new Set(runs.map((run) => run.name))];

  return groupBy(runs, titleOf).map(([title, own]) => {
    const series = groupBy(own, (run) => (alone.includes(run.variant) ? run.variant : run.name));
    const plots = MEASURES.flatMap(({ key, of, combine = median, ...look }) => {
      const lines = series
        .map(([label, steps], index): Line => {
          const points = groupBy(steps, (run) => run.concurrency).flatMap(([x, repeats]) => {
            const y = combine(repeats.map(of));
            return y === undefined ? [] : [{ x, y, isDoubtful: repeats.some((run) => run.generatorLimit) }];
          });
          return { label, points, colour: names.includes(label) ? names.indexOf(label) : index };
        })
        .filter(({ points }) => points.length > 0);
      if (lines.length === 0) return [];
      const fileName = `${`${scenario} ${title} ${key}`.toLowerCase().replaceAll(/[^a-z\d]+/g, '-')}.svg`;
      return [{ fileName, svg: drawPlot({ ...look, subject: `${scenario}: ${title}`, xLabel: unit, lines }) }];
    });
    return { title, runs: own, plots };
  });
}
