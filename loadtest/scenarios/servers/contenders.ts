// The three servers. Each gets every core, a full listen queue, long keep-alive, no access log, and cached files.
import { existsSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import type { Program, SeriesContext } from '../../scenario.ts';
import { machineLimits } from './limits.ts';

export interface Site {
  /** It answers alike on each. */
  ports: number[];
  siteDir: string;
  /** For sockets, logs and the like. The servers may write here. */
  runDir: string;
  needsPhp: boolean;
  keepAlive: boolean;
}

const CORES = availableParallelism();
/** The scripts never wait, so more workers than this would only take turns. */
const PHP_WORKERS = 2 * CORES;
const MAX_PHP_POOLS = 8;
const APACHE_THREADS = 128;

const PHP_FPM: Program = {
  name: 'PHP-FPM',
  candidates: ['php-fpm', ...[5, 4, 3, 2, 1].flatMap((minor) => [`php-fpm8.${minor}`, `php-fpm8${minor}`])],
  packages: { apt: 'php-fpm', brew: 'php' },
};
const APACHE: Program = {
  name: 'Apache',
  candidates: ['apache2', 'httpd'],
  packages: { apt: 'apache2-bin', brew: 'httpd', dnf: 'httpd', pacman: 'apache', apk: 'apache2-proxy' },
};
/** From the folder of Apache's program, on the systems above. */
const APACHE_MODULES = [
  'lib/apache2/modules',
  'lib/httpd/modules',
  'lib64/httpd/modules',
  'lib/apache2',
  'libexec/apache2',
];

function writeConfig({ tempDir }: SeriesContext, name: string, text: string): string {
  const file = path.join(tempDir, name);
  writeFileSync(file, text);
  return file;
}

/** Gives the socket of each pool. */
async function startPhp(context: SeriesContext, { runDir }: Site, pools: number): Promise<string[]> {
  const { php } = await context.ensurePrograms({ php: PHP_FPM });
  const sockets = Array.from({ length: pools }, (_, index) => path.join(runDir, `php-${index}.sock`));
  const pool = (socket: string, index: number): string => `[pool${index}]
listen = ${socket}
listen.backlog = ${machineLimits().backlog}
pm = static
pm.max_children = ${Math.ceil(PHP_WORKERS / pools)}
`;
  const config = `[global]\nerror_log = ${runDir}/php.log\n${sockets.map(pool).join('')}`;
  const settings = `zend_extension = opcache
opcache.validate_timestamps = 0
opcache.file_update_protection = 0
opcache.jit = tracing
opcache.jit_buffer_size = 16M
expose_php = 0
default_mimetype = text/plain
`;
  await context.startProcess({
    name: 'php-fpm',
    command: php,
    args: ['-F', '-O', '-y', writeConfig(context, 'fpm.conf', config), '-c', writeConfig(context, 'php.ini', settings)],
    env: { PHP_INI_SCAN_DIR: '' },
    unprivileged: true,
    listensOn: sockets.at(-1),
  });
  return sockets;
}

async function startNode(context: SeriesContext, { ports, siteDir, keepAlive }: Site): Promise<void> {
  await context.startProcess({
    name: 'node',
    command: process.execPath,
    args: [context.script('node-server'), siteDir, String(machineLimits().backlog), ...ports.map(String)],
    // Dealing connections out evenly pays only where they last.
    env: { NODE_CLUSTER_SCHED_POLICY: keepAlive ? 'rr' : 'none' },
    listensOn: ports.at(-1),
  });
}

async function startNginx(context: SeriesContext, site: Site): Promise<void> {
  const { nginx } = await context.ensurePrograms({ nginx: 'nginx' });
  const { backlog, connections, descriptors } = machineLimits();
  // nginx answers 502 when a pool's queue is full, so the queues together have room for every connection.
  const pools = Math.min(MAX_PHP_POOLS, Math.ceil(connections / backlog));
  const sockets = site.needsPhp ? await startPhp(context, site, pools) : [];
  const upstream = `upstream php { least_conn; ${sockets.map((s) => `server unix:${s} max_fails=0;`).join(' ')} }`;
  const location = `location / {
      fastcgi_pass php;
      fastcgi_param SCRIPT_FILENAME $document_root$uri;
      fastcgi_param REQUEST_METHOD $request_method;
    }`;
  // A request to PHP holds a second connection, and a worker that is nearly full starts to drop idle ones.
  const slots = Math.ceil(connections * (site.needsPhp ? 2.5 : 1.5));
  const workers = Math.max(CORES, Math.ceil(slots / descriptors));
  const sharing = process.platform === 'linux' ? 'reuseport' : '';
  const config = `daemon off;
pid nginx.pid;
worker_processes ${workers};
events { worker_connections ${Math.ceil(slots / workers)}; }
http {
  ${['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`).join(' ')}
  access_log off;
  sendfile on;
  tcp_nopush on;
  open_file_cache max=16;
  keepalive_requests 1000000000;
  ${site.needsPhp ? upstream : ''}
  server {
    ${site.ports.map((port) => `listen 127.0.0.1:${port} backlog=${backlog} ${sharing};`).join(' ')}
    root "${site.siteDir}";
    ${site.needsPhp ? location : ''}
  }
}
`;
  await context.startProcess({
    name: 'nginx',
    command: nginx,
    args: ['-e', 'stderr', '-p', site.runDir, '-c', writeConfig(context, 'nginx.conf', config)],
    unprivileged: true,
    listensOn: site.ports.at(-1),
  });
}

async function startApache(context: SeriesContext, site: Site): Promise<void> {
  const { apache } = await context.ensurePrograms({ apache: APACHE });
  const folders = APACHE_MODULES.map((folder) => path.join(apache, '../..', folder));
  const modulesDir = folders.find((folder) => existsSync(path.join(folder, 'mod_proxy_fcgi.so')));
  if (!modulesDir) throw new Error(`Apache's mod_proxy_fcgi.so is in none of ${folders.join(', ')}.`);
  const load = (name: string): string =>
    `<IfModule !${name}_module>\nLoadModule ${name}_module "${modulesDir}/mod_${name}.so"\n</IfModule>`;
  const { backlog, connections } = machineLimits();
  const [socket] = site.needsPhp ? await startPhp(context, site, 1) : [];
  const threads = CORES * APACHE_THREADS;
  const config = `${['mpm_event', 'unixd', 'authz_core', 'proxy', 'proxy_fcgi'].map(load).join('\n')}
ServerName localhost
${site.ports.map((port) => `Listen 127.0.0.1:${port}`).join('\n')}
ListenBacklog ${backlog}
DefaultRuntimeDir .
PidFile apache.pid
ErrorLog "|/bin/cat"
DocumentRoot "${site.siteDir}"
ServerLimit ${CORES}
StartServers ${CORES}
ThreadLimit ${APACHE_THREADS}
ThreadsPerChild ${APACHE_THREADS}
MaxRequestWorkers ${threads}
MaxSpareThreads ${2 * threads}
AsyncRequestWorkerFactor ${Math.ceil(connections / threads) + 1}
MaxKeepAliveRequests 0
KeepAliveTimeout 60
EnableSendfile On
<Directory />
AllowOverride None
${socket ? `SetHandler "proxy:unix:${socket}|fcgi://localhost"` : ''}
</Directory>
`;
  await context.startProcess({
    name: 'apache',
    command: apache,
    args: ['-DFOREGROUND', '-d', site.runDir, '-f', writeConfig(context, 'apache.conf', config)],
    unprivileged: true,
    listensOn: site.ports.at(-1),
  });
}

export const CONTENDERS = { node: startNode, 'nginx + PHP': startNginx, 'Apache + PHP': startApache };
