import { setMaxListeners } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import path from 'node:path';
import { type PlannedSeries, planSeries, readConfig } from './config.ts';
import { runScenario } from './master/master.ts';
import type { Host } from './master/workspace.ts';
import { askProfiler } from './profiler/client.ts';
import { renderReport } from './report/html.ts';
import { headlines } from './report/results.ts';
import { sectionsOf } from './report/sections.ts';
import type { Deployment, Scenario } from './scenario.ts';

/** Besides these, the settings that a configuration file can hold. */
export type Flags = Partial<
  Record<'config' | 'url' | 'token' | 'profiler' | 'profilerToken' | 'out', string> &
    Record<'json' | 'svg' | 'list', boolean>
>;

function originOf(flag: string, text: string): string {
  const url = URL.parse(text.trim());
  if (!url || !['http:', 'https:'].includes(url.protocol))
    throw new Error(`${flag} must begin with http:// or https://.`);
  return url.origin;
}

function deploymentOf(scenario: Scenario, { url, token, profiler }: Flags): Deployment | undefined {
  if (url === undefined) {
    if (profiler) throw new Error('--profiler goes with --url. A stack that the test starts is profiled anyway.');
    return undefined;
  }
  if (!scenario.supportsDeployment) throw new Error(`"${scenario.name}" starts its own servers, and takes no --url.`);
  if (!token?.trim()) throw new Error("--url needs --token: the deployment's PROXIMITY_LOADTEST_TOKEN.");
  return { url: originOf('--url', url), token: token.trim() };
}

function describePlan({ series, plan }: PlannedSeries, unit: string): string {
  const limit = plan.requestsPerConnection ? `, or ${plan.requestsPerConnection} requests per connection` : '';
  const steps = `${plan.concurrency.join(', ')} ${unit}; ${plan.repeats} × ${plan.seconds} s${limit}`;
  return `${series.name}: ${series.variant} (${steps})`;
}

/** The command as it can be typed again. Reports get passed around, so tokens are left out. */
export function commandLine(args: string[]): string {
  const words = args.map((word, index) => {
    if (/^--(?:profiler-)?token$/.test(args[index - 1] ?? '')) return '…';
    const safe = word.replace(/^(--(?:profiler-)?token=).*/s, '$1…');
    return /\s/.test(safe) ? JSON.stringify(safe) : safe;
  });
  return ['proximity loadtest', ...words].join(' ');
}

const print = (text: string): Promise<unknown> => new Promise((resolve) => process.stdout.write(`${text}\n`, resolve));

/** Runs a scenario as the flags ask, writes its reports, and gives the exit code. */
export async function run(host: Host, scenario: Scenario, flags: Flags, args: string[]): Promise<number> {
  const config = readConfig(flags.config, flags);
  const deployment = deploymentOf(scenario, flags);
  if (deployment && config.peers) throw new Error('Peers run on this machine, so --peers does not go with --url.');
  const planned = planSeries(scenario, scenario.series({ peers: config.peers ?? false, deployment }), config);
  if (flags.list) {
    const series = planned.map(({ series: { name, variant }, plan }) => ({ name, variant, ...plan }));
    const lines = planned.map((item) => describePlan(item, scenario.unit));
    await print(flags.json ? JSON.stringify({ series }) : lines.join('\n'));
    return 0;
  }

  const profiler = flags.profiler
    ? { url: originOf('--profiler', flags.profiler), token: flags.profilerToken }
    : undefined;
  if (profiler) await askProfiler(profiler, { trees: [], withMemory: false });
  const stamp = new Date().toISOString().slice(0, 19).replaceAll(':', '');
  const outDir = path.resolve(flags.out ?? path.join('loadtest-results', `${scenario.name}-${stamp}`));
  // Now, so that a folder that cannot be made costs no measurements.
  mkdirSync(outDir, { recursive: true });

  const stopping = new AbortController();
  const { signal } = stopping;
  setMaxListeners(Infinity, signal);
  let interruptedCode: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    // The handlers stay: under npm, one Ctrl-C arrives twice.
    process.on(name, () => {
      if (!signal.aborted) console.error('\nStopping…');
      interruptedCode ??= 128 + constants.signals[name];
      stopping.abort();
    });
  }
  // A closed terminal or pipe must not cut the clean-up short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => stream.destroy());

  const command = commandLine(args);
  const detail = await runScenario({ host, scenario, planned, deployment, profiler, command, signal });
  const results = { results: headlines(detail.runs, scenario.headline), detail };
  const sections = sectionsOf(detail);
  const write = (name: string, text: string): void => writeFileSync(path.join(outDir, name), text);
  write('results.json', `${JSON.stringify(results, undefined, 2)}\n`);
  write('report.html', renderReport(detail, sections));
  if (flags.svg) for (const { fileName, svg } of sections.flatMap(({ plots }) => plots)) write(fileName, svg);
  console.error(`The report is ${path.join(outDir, 'report.html')}`);
  if (flags.json) await print(JSON.stringify(results));
  return interruptedCode ?? (detail.errors.length > 0 ? 1 : 0);
}
