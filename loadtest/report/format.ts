import type { Run } from './results.ts';

const SMALL = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export function figure(value: number | undefined): string {
  return value === undefined ? '–' : (Math.abs(value) < 100 ? SMALL : WHOLE).format(value);
}

export const megabytes = (bytes: number | undefined): number | undefined => bytes && bytes / 1e6;

export const escape = (text: string): string => text.replaceAll(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** Failures, losses, further figures and doubts. */
export function remarksOn({ failures, lost, figures, generatorLimit }: Run): string[] {
  return [
    ...Object.entries(failures).map(([code, count]) => `${figure(count)} failed (${code})`),
    ...(lost > 0 ? [`${figure(lost)} lost`] : []),
    ...Object.entries(figures).map(([name, value]) => `${name}: ${figure(value)}`),
    ...(generatorLimit ? [`limited by the generator: ${generatorLimit}`] : []),
  ];
}

export function describeRun(run: Run): string {
  const { requestsPerSecond, latencyMs, resources } = run;
  const parts = [`${figure(requestsPerSecond)}/s`];
  if (latencyMs) parts.push(`p50 ${figure(latencyMs.p50)} ms`, `p99 ${figure(latencyMs.p99)} ms`);
  if (resources) parts.push(`CPU ${figure(resources.cpuPercent)}%`, `${figure(megabytes(resources.memoryBytes))} MB`);
  return [parts.join(', '), ...remarksOn(run)].join('; ');
}
