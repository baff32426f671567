import { ensurePrograms } from './programs/ensure.ts';
import { NGINX, REDIS } from './programs/programs.ts';
import { readLauncherSettings } from './settings.ts';
import { claimAddresses, urlOf } from './stack/addresses.ts';
import { claimDataFolder, loadSecret } from './stack/data-folder.ts';
import { prepareMediaFolder } from './stack/media-folder.ts';
import { prepareNginx } from './stack/nginx.ts';
import { type Build, builtRoles, planStack } from './stack/plan.ts';
import { waitUntilReady } from './stack/readiness.ts';
import { RunFolder } from './stack/run-folder.ts';
import { Supervisor } from './stack/supervisor.ts';

function banner(url: string, dataDir: string, demo: boolean): string {
  const company = demo
    ? 'A simulated crowd will gather around wherever you stand.'
    : 'On your own? Stop with Ctrl-C and run "npm start -- --demo" for a simulated crowd.';
  return `
  Proximity is running at ${url}

  Open it and enter a name. To be a second person, open it in a private window too.
  ${company}

  Data and logs are in ${dataDir}. Ctrl-C stops everything.
`;
}

/** Runs the whole system until a signal comes, then stops it in order. */
export async function up(build: Build, { demo }: { demo: boolean }): Promise<void> {
  const settings = readLauncherSettings(builtRoles(build));
  const { dataDir, host, port, instances } = settings;
  if (!demo) delete instances.demo;
  const programs = await ensurePrograms({ nginx: NGINX, redis: REDIS });

  process.title = 'proximity:launcher';
  process.umask(0o077);
  const stopping = new AbortController();
  const stopped = new Promise((resolve) => stopping.signal.addEventListener('abort', resolve));
  // The handlers stay: under npm, one Ctrl-C arrives twice.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => stopping.abort());
  // A closed terminal or pipe must not cut the orderly stop short.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => stream.destroy());

  const run = new RunFolder();
  const supervisor = new Supervisor(dataDir, run);
  let releaseDataFolder: (() => void) | undefined;
  try {
    releaseDataFolder = await claimDataFolder(dataDir, run);
    const addresses = await claimAddresses(host, port);
    const gatewayIds = Array.from({ length: instances.gateway ?? 0 }, (_, index) => index + 1);
    prepareMediaFolder(dataDir);
    prepareNginx({ run, addresses, port, gatewayIds, clientDir: build.clientDir });

    console.log(`Starting Redis, nginx, ${Object.keys(instances).join(', ')}…`);
    const secret = loadSecret(dataDir);
    for (const spec of planStack({ build, programs, run, dataDir, secret, instances })) supervisor.add(spec);
    const sockets = gatewayIds.map((id) => run.gatewaySocket(id));
    await Promise.race([waitUntilReady(urlOf(addresses[0], port), sockets, stopping.signal), supervisor.failedStart]);
    if (stopping.signal.aborted) return;

    supervisor.markReady();
    console.log(banner(urlOf(host, port), dataDir, demo));
    await stopped;
    console.log('Stopping…');
  } finally {
    stopping.abort();
    await supervisor.stop();
    releaseDataFolder?.();
    run.remove();
  }
}
