import os from 'node:os';
import type { PlannedSeries } from '../config.ts';
import type { ProfilerAddress } from '../profiler/client.ts';
import { describeRun } from '../report/format.ts';
import type { Detail } from '../report/results.ts';
import type { Deployment, Scenario, SeriesContext } from '../scenario.ts';
import { deploymentProbe, localProbe, type Probe } from './probe.ts';
import { measureStep, unlessStuck } from './step.ts';
import { type Host, Workspace } from './workspace.ts';

export interface MasterOptions {
  host: Host;
  scenario: Scenario;
  planned: PlannedSeries[];
  deployment?: Deployment;
  /** The profiler on the deployment's machine. */
  profiler?: ProfilerAddress;
  command: string;
  signal: AbortSignal;
}

const CLEAR_LINE = '\r\u001B[K';

function log(line: string): void {
  process.stderr.write(`${process.stderr.isTTY ? CLEAR_LINE : ''}${line}\n`);
}

/** A line that the next one replaces. A log file gets only the finished ones. */
function showProgress(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + line.slice(0, process.stderr.columns - 1));
}

async function startProfiler({ freePort, script, startProcess }: SeriesContext): Promise<ProfilerAddress> {
  const port = await freePort();
  const args = [script('profiler'), String(port)];
  await startProcess({ name: 'profiler', command: process.execPath, args, ipc: true, listensOn: port });
  return { url: `http://127.0.0.1:${port}` };
}

/** Runs every series. One that breaks is noted and the rest go on; on the signal, it gives what it has. */
export async function runScenario(options: MasterOptions): Promise<Detail> {
  const { host, scenario, planned, deployment, profiler, command, signal } = options;
  const detail: Detail = {
    scenario: scenario.name,
    summary: scenario.summary,
    unit: scenario.unit,
    command,
    startedAt: new Date().toISOString(),
    machine: {
      cpu: os.cpus()[0]?.model ?? 'unknown',
      cores: os.availableParallelism(),
      memoryBytes: os.totalmem(),
      system: `${os.type()} ${os.release()}`,
      node: process.version,
    },
    interrupted: false,
    errors: [],
    runs: [],
  };

  async function runSeries({ series, plan }: PlannedSeries, context: SeriesContext, probe?: Probe): Promise<void> {
    const { name, variant } = series;
    const { requestsPerConnection, repeats } = plan;
    const runStep = await unlessStuck(series.open(context), signal);
    for (const concurrency of plan.concurrency) {
      const reason = series.whySkip?.(concurrency);
      if (reason) {
        log(`  ${concurrency} ${scenario.unit}: skipped, since ${reason}`);
        continue;
      }
      const seconds = plan.seconds + (scenario.extraSeconds?.(concurrency) ?? 0);
      for (let repeat = 1; repeat <= repeats; repeat++) {
        signal.throwIfAborted();
        const label = `  ${concurrency} ${scenario.unit}${repeats > 1 ? `, run ${repeat} of ${repeats}` : ''}: `;
        const progress = (text: string): void => showProgress(label + text);
        const step = { concurrency, seconds, requestsPerConnection, signal, probe, progress };
        const run = { name, variant, concurrency, repeat, ...(await measureStep(runStep, step)) };
        detail.runs.push(run);
        log(label + describeRun(run));
      }
    }
  }

  const tools = new Workspace(host, { signal, log });
  const shared = scenario.sharesContext ? new Workspace(host, { signal, log }, deployment) : undefined;
  try {
    const local = deployment ? undefined : await startProfiler(tools.context);
    for (const [index, item] of planned.entries()) {
      if (signal.aborted) break;
      const { name, variant } = item.series;
      log(`[${index + 1}/${planned.length}] ${name}: ${variant}`);
      const workspace = shared ?? new Workspace(host, { signal, log }, deployment);
      try {
        const probe = local ? localProbe(local, workspace) : profiler && deploymentProbe(profiler);
        await runSeries(item, workspace.context, probe);
      } catch (error) {
        if (signal.aborted) break;
        const { message } = error as Error;
        detail.errors.push({ name, variant, message });
        log(`  Failed: ${message}`);
      } finally {
        if (!shared) await workspace.close();
      }
    }
  } finally {
    await shared?.close();
    await tools.close();
  }
  return { ...detail, interrupted: signal.aborted };
}
