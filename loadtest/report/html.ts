import { escape, figure, megabytes, remarksOn } from './format.ts';
import type { Detail, Run } from './results.ts';
import type { Section } from './sections.ts';

const STYLE = `
:root { color-scheme: light dark; --page: #f4f5f7; --paper: #fff; --ink: #1c2024; --soft: #60646c; --rule: #e0e1e6; }
@media (prefers-color-scheme: dark) {
  :root { --page: #111113; --paper: #1b1d21; --ink: #edeef0; --soft: #b0b4ba; --rule: #363a3f; }
}
body { max-width: 1200px; margin: 0 auto; padding: 16px 16px 48px; font: 15px/1.5 system-ui, sans-serif;
  background: var(--page); color: var(--ink); }
h2 { margin-top: 40px; }
p { margin: 6px 0; color: var(--soft); overflow-wrap: anywhere; }
.problem { padding: 8px 12px; border-left: 4px solid #d55e00; background: var(--paper); color: var(--ink);
  white-space: pre-wrap; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)); gap: 12px; }
.plots svg { width: 100%; height: auto; }
.table { margin-top: 12px; overflow-x: auto; border-radius: 8px; background: var(--paper); }
table { width: 100%; border-collapse: collapse; font-size: 13px; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 12px; text-align: right; vertical-align: top; }
td { border-top: 1px solid var(--rule); }
tr > :first-child, tr > :last-child { text-align: left; }
summary { cursor: pointer; color: var(--soft); white-space: nowrap; }`;

function processesOf({ resources }: Run): string {
  if (!resources) return '';
  const { byName, system } = resources;
  const lines = [
    ...byName.map((item) => ({ ...item, label: `${item.name} × ${item.count}` })),
    { ...system, label: 'whole machine' },
  ].map((item) => `${escape(item.label)}: ${figure(item.cpuPercent)}%, ${figure(megabytes(item.memoryBytes))} MB`);
  return `<details><summary>By process</summary>${lines.join('<br>')}</details>`;
}

function rowOf(run: Run): string {
  const { latencyMs, resources } = run;
  const numbers = [
    run.concurrency,
    run.requestsPerSecond,
    latencyMs?.p50,
    latencyMs?.p99,
    latencyMs?.max,
    resources?.cpuPercent,
    megabytes(resources?.memoryBytes),
  ];
  const remarks = remarksOn(run).map(escape).join('<br>') + processesOf(run);
  const cells = [escape(`${run.name}: ${run.variant}`), ...numbers.map(figure), remarks];
  return `<tr><td>${cells.join('</td><td>')}</td></tr>`;
}

export function renderReport(detail: Detail, sections: Section[]): string {
  const { scenario, summary, unit, command, startedAt, machine, interrupted, errors } = detail;
  const headings = ['Series', unit, 'per second', 'p50 ms', 'p99 ms', 'max ms', 'CPU %', 'MB', 'Remarks'];
  const problems = [
    ...(interrupted ? ['The test was interrupted. These are the runs that had finished.'] : []),
    ...errors.map(({ name, variant, message }) => `${name} (${variant}) did not finish: ${message}`),
  ];
  const memory = `${figure(machine.memoryBytes / 1e9)} GB`;
  const hardware = `${machine.cores} cores of ${machine.cpu}, ${memory}, ${machine.system}, Node ${machine.node}`;
  const renderSection = ({ title, runs, plots }: Section): string => `<h2>${escape(title)}</h2>
<div class="plots">${plots.map(({ svg }) => svg).join('')}</div>
<div class="table"><table>
<tr><th>${headings.map(escape).join('</th><th>')}</th></tr>
${runs.map(rowOf).join('\n')}
</table></div>`;

  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Load test: ${escape(scenario)}</title>
<style>${STYLE}</style>
<h1>Load test: ${escape(scenario)}</h1>
<p>${escape(summary)}</p>
<p><code>${escape(command)}</code></p>
<p>Started ${escape(startedAt)} on ${escape(hardware)}.</p>
<p>A point is the median of its repeats, or for failures the worst. At a hollow point, the generator was the limit.</p>
${problems.map((problem) => `<p class="problem">${escape(problem)}</p>`).join('\n')}
${sections.map(renderSection).join('\n')}
</html>
`;
}
