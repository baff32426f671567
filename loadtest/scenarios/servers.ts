import { chmodSync, chownSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { nobody } from '../master/children.ts';
import type { RunStep, Scenario, SeriesContext } from '../scenario.ts';
import { CONTENDERS, type Site } from './servers/contenders.ts';
import { CONNECTIONS_PER_PORT, machineLimits } from './servers/limits.ts';
import { type Workload, WORKLOADS, writeSite } from './servers/workloads.ts';
import { prepareWrk } from './servers/wrk.ts';

async function prepareSite(context: SeriesContext, workload: Workload, keepAlive: boolean): Promise<Site> {
  const [siteDir, runDir] = [path.join(context.tempDir, 'site'), path.join(context.tempDir, 'run')];
  writeSite(siteDir, workload);
  mkdirSync(runDir, { mode: 0o700 });
  if (process.getuid?.() === 0) {
    const { uid, gid } = nobody();
    // The servers run as nobody, and must be able to read all that is written for them.
    chmodSync(context.tempDir, 0o755);
    chownSync(runDir, uid, gid);
  }
  const ports = new Set<number>();
  while (ports.size * CONNECTIONS_PER_PORT < machineLimits().connections) ports.add(await context.freePort());
  return { ports: [...ports], siteDir, runDir, needsPhp: Boolean(workload.php), keepAlive };
}

async function open(
  context: SeriesContext,
  start: (site: Site) => Promise<void>,
  workload: Workload,
  keepAlive: boolean,
): Promise<RunStep> {
  process.umask(0o022);
  const site = await prepareSite(context, workload, keepAlive);
  const urls = site.ports.map((port) => `http://127.0.0.1:${port}/${workload.file}`);
  const runWrk = await prepareWrk(context, urls, keepAlive);
  await start(site);

  const expected = workload.answer();
  let isWarm = !workload.php;

  return async (step) => {
    if (!isWarm) {
      // Both Node and PHP compile hot code as they go.
      const nothing = (): Promise<void> => Promise.resolve();
      await runWrk({ ...step, concurrency: 10, seconds: 1, begin: nothing, end: nothing });
      isWarm = true;
    }
    // This also waits in line behind whatever the last run left queued.
    const response = await fetch(urls.at(-1) ?? '', { signal: step.signal, headers: { connection: 'close' } });
    const body = await response.text();
    if (!response.ok || body !== expected) throw new Error(`Wrong answer (${response.status}): ${body.slice(0, 200)}`);
    await runWrk(step);
  };
}

export const servers: Scenario = {
  name: 'servers',
  summary: 'Clustered Node, nginx with PHP-FPM and Apache with PHP-FPM do the same five jobs, under wrk.',
  unit: 'connections',
  plan: { concurrency: [10, 1000], repeats: 1, seconds: 1 },
  // wrk opens its connections on its own clock.
  extraSeconds: (connections) => Math.floor(connections / 4000),
  headline: { variant: 'hello world, keep-alive', concurrency: 1000 },
  series() {
    const { connections } = machineLimits();
    const plan = { concurrency: [...servers.plan.concurrency.filter((step) => step < connections), connections] };
    return WORKLOADS.flatMap((workload) =>
      [true, false].flatMap((keepAlive) =>
        Object.entries(CONTENDERS).map(([name, start]) => ({
          name,
          variant: `${workload.name}, ${keepAlive ? 'keep-alive' : 'new connections'}`,
          plan,
          open: (context: SeriesContext) => open(context, (site) => start(context, site), workload, keepAlive),
        })),
      ),
    );
  },
};
