import cluster from 'node:cluster';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { PLACE } from './workloads.ts';

const [siteDir = '', backlog, ...ports] = process.argv.slice(2);

function geohash(latitude: number, longitude: number, characters: number): string {
  const point = [longitude, latitude] as const;
  const low: [number, number] = [-180, -90];
  const high: [number, number] = [180, 90];
  let hash = '';
  let digit = 0;
  for (let bit = 0; bit < characters * 5; bit++) {
    const axis = (bit & 1) as 0 | 1;
    const middle = (low[axis] + high[axis]) / 2;
    const isAbove = point[axis] > middle;
    (isAbove ? low : high)[axis] = middle;
    digit = digit * 2 + Number(isAbove);
    if (bit % 5 < 4) continue;
    hash += '0123456789bcdefghjkmnpqrstuvwxyz'.charAt(digit);
    digit = 0;
  }
  return hash;
}

const fibonacci = (n: number): number => (n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2));

function serve(): void {
  const routes = new Map<string | undefined, () => string | Buffer>([
    ['/hello.php', () => 'hello world'],
    ['/geohash.php', () => geohash(PLACE.latitude, PLACE.longitude, PLACE.characters)],
    ['/fibonacci.php', () => String(fibonacci(20))],
  ]);
  // Node has no sendfile, so it keeps files in memory, as the page cache does for the other two.
  for (const file of readdirSync(siteDir).filter((name) => name.endsWith('.txt'))) {
    const contents = readFileSync(path.join(siteDir, file));
    routes.set(`/${file}`, () => contents);
  }
  const answer: RequestListener = (request, response) => {
    const body = routes.get(request.url)?.() ?? '';
    response.writeHead(body ? 200 : 404, { 'content-type': 'text/plain', 'content-length': body.length }).end(body);
  };
  for (const port of ports) {
    createServer({ keepAliveTimeout: 60_000 }, answer).listen(Number(port), '127.0.0.1', Number(backlog));
  }
}

if (cluster.isPrimary) for (let worker = 0; worker < availableParallelism(); worker++) cluster.fork();
// Root is given up here, and not at the start, because Node and this script may be where only root can read.
if (process.getuid?.() === 0) process.setuid?.('nobody');
if (cluster.isWorker) serve();
