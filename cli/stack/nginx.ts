import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import template from '../../nginx/nginx.conf';
import { commonRefusals, type Refusal } from '../../protocol/errors.ts';
import { mediaRefusals } from '../../protocol/subjects/media.ts';
import { withPort } from './addresses.ts';
import type { RunFolder } from './run-folder.ts';

/** A proxied socket takes two connections. This is 20,000 of them, and room for ordinary requests. */
const WANTED_CONNECTIONS = 48_000;
const MIN_WORKERS = 2;
const MAX_WORKERS = 8;
const WORKER_USER = 'nobody';

export interface NginxOptions {
  run: RunFolder;
  addresses: string[];
  port: number;
  gatewayIds: number[];
  clientDir: string;
}

function shell(command: string): string {
  return execFileSync('/bin/sh', ['-c', command], { encoding: 'utf8', env: { PATH: '/usr/bin:/bin' } }).trim();
}

function errorJson({ body }: Refusal): string {
  return `'${JSON.stringify({ error: body }).replace(/['\\]/g, '\\$&')}'`;
}

/** Lets root's workers, and no other user, read the client and connect to the gateways. Gives the `user` directive. */
function admitWorkers({ paths }: RunFolder): string {
  if (process.getuid?.() !== 0) return '';
  const [gid, group] = shell(`id -g ${WORKER_USER}; id -gn ${WORKER_USER}`).split('\n');
  const admit = (file: string, mode: number): void => {
    fs.chownSync(file, 0, Number(gid));
    fs.chmodSync(file, mode);
  };
  admit(paths.root, 0o710);
  admit(paths.gateways, 0o710);
  for (const name of ['', ...fs.readdirSync(paths.client, { recursive: true, encoding: 'utf8' })]) {
    const file = path.join(paths.client, name);
    admit(file, fs.statSync(file).isDirectory() ? 0o750 : 0o640);
  }
  return `user ${WORKER_USER} ${group};`;
}

/** Puts nginx's configuration, and a copy of the client, in the run folder. */
export function prepareNginx({ run, addresses, port, gatewayIds, clientDir }: NginxOptions): void {
  fs.cpSync(clientDir, run.paths.client, { recursive: true, preserveTimestamps: true });

  const descriptorLimit = Number(shell('ulimit -n')) || Infinity;
  const connections = Math.min(descriptorLimit, WANTED_CONNECTIONS / MIN_WORKERS);
  // A gateway that is down refuses at once, so it costs nothing to try it, and it is used as soon as it is back.
  const server = (id: number): string => `server unix:${run.gatewaySocket(id)} max_fails=0;`;
  // nginx must close an idle connection before the gateway does, or a request could be sent into a closing one.
  const upstream = (name: string, ids: number[]): string =>
    `upstream ${name} { ${ids.map(server).join(' ')} keepalive 64; keepalive_timeout 60s; }`;

  const values: Record<string, string | number | string[]> = {
    user: admitWorkers(run),
    workers: Math.min(Math.ceil(WANTED_CONNECTIONS / connections), MAX_WORKERS),
    connections,
    run_dir: run.paths.root,
    pid_file: run.paths.nginxPid,
    client_dir: run.paths.client,
    listen: [...addresses.map((address) => withPort(address, port)), `unix:${run.paths.nginxSocket}`].map(
      (address) => `listen ${address} backlog=4096;`,
    ),
    upstreams: [upstream('any_gateway', gatewayIds), ...gatewayIds.map((id) => upstream(`gateway_${id}`, [id]))],
    sid_routes: gatewayIds.map((id) => `~^${id}\\. gateway_${id};`),
    error_no_such_image: errorJson(mediaRefusals.no_such_image()),
    error_too_large: errorJson(commonRefusals.request_too_large()),
    error_service_down: errorJson(commonRefusals.service_down()),
    error_no_answer: errorJson(commonRefusals.no_answer()),
  };
  const config = template.replace(/\{\{(\w+)\}\}/g, (_, name: string) => {
    const value = values[name];
    if (value === undefined) throw new Error(`nginx.conf uses {{${name}}}, which has no value.`);
    return [value].flat().join('\n    ');
  });
  fs.writeFileSync(run.paths.nginxConfig, config);
}
