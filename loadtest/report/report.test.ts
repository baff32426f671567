import { commandLine } from '../run.ts';
import { renderReport } from './html.ts';
import { headlines } from './results.ts';
import { sectionsOf } from './sections.ts';

const run = (name, variant, concurrency, requestsPerSecond, more = {}) => ({
  ...{ name, variant, concurrency, requestsPerSecond },
  ...{ latencyMs: { p50: 0, p99: concurrency }, failures: {}, lost: 0, figures: {}, ...more },
});
const detailOf = (runs, text = 'text') => ({
  ...{ scenario: text, summary: text, unit: text, command: text, startedAt: '', runs },
  machine: { cpu: text, cores: 2, memoryBytes: 1e9, system: text, node: text },
  errors: [{ name: text, variant: text, message: text }],
});

const RUNS = [
  ...[5, 100, 7].map((rate, repeat) => run('ours', 'small', 1, rate, { lost: repeat === 1 ? 4 : 0 })),
  run('ours', 'small', 512, 50),
  run('ours', 'large', 512, 20),
  run('peer', 'small', 1, 3),
];

test('gives one headline for each system, as the median of its repeats', () => {
  expect(headlines(RUNS, { variant: 'small', concurrency: 1 })).toEqual([
    { name: 'ours', requestsPerSecond: 7, p99Ms: 1 },
    { name: 'peer', requestsPerSecond: 3, p99Ms: 1 },
  ]);
  expect(headlines(RUNS, undefined).map((row) => row.requestsPerSecond)).toEqual([50, 3]);
});

test('plots systems that did the same work together, and shows the worst repeat for failures', () => {
  const [small, rest] = sectionsOf(detailOf(RUNS));
  expect([small.title, rest.title]).toEqual(['small', 'ours']);
  const svg = (key) => small.plots.find(({ fileName }) => fileName === `text-small-${key}.svg`).svg;
  expect(svg('throughput')).toMatch(/ours: 7 at 1[^]*ours: 50 at 512[^]*peer: 3 at 1/);
  expect(svg('failures')).toContain('ours: 4 at 1');
  expect([...small.plots, ...rest.plots].map((plot) => plot.svg).join()).not.toMatch(/NaN|Infinity|undefined/);
});

test('keeps text as text, and loads nothing', () => {
  const text = '<img src="x">';
  const resources = { byName: [{ name: text, count: 1 }], system: {} };
  const detail = detailOf(
    [run(text, text, 1, 1, { failures: { [text]: 1 }, figures: { [text]: 1 }, resources })],
    text,
  );
  const html = renderReport(detail, sectionsOf(detail));
  expect(html).toContain('&#60;img src=&#34;x&#34;&#62;');
  expect(html).not.toMatch(/<img|<script|<link|url\(/);
});

test('leaves tokens out of the command', () => {
  expect(commandLine(['chat', '--token', 'secret', '--profiler-token=sec ret', '--variants', 'a b'])).toBe(
    'proximity loadtest chat --token … --profiler-token=… --variants "a b"',
  );
});
