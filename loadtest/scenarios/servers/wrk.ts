import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import type { Meter, RunStep, SeriesContext } from '../../scenario.ts';
import { CONNECTIONS_PER_PORT } from './limits.ts';

/** wrk takes time for each percentile that it is asked for. These include all that the reports show. */
const PERCENTILES = [10, 25, 50, 75, 90, 95, 99, 99.9, 100];
const SCRIPT = `function done(summary, latency)
  io.write("over\\n")
  io.flush()
  local at = {}
  for index, percentile in ipairs({${PERCENTILES.join(', ')}}) do
    at[index] = percentile == 100 and latency.max or latency:percentile(percentile)
  end
  local e = summary.errors
  io.write(string.format(
    '{"requests":%d,"microseconds":[%s],"errors":{"connect":%d,"read":%d,"write":%d,"status":%d,"timeout":%d}}\\n',
    summary.requests, table.concat(at, ","), e.connect, e.read, e.write, e.status, e.timeout))
end
`;

export interface WrkSummary {
  requests: number;
  /** At each of the percentiles. */
  microseconds: number[];
  errors: Record<'connect' | 'read' | 'write' | 'status' | 'timeout', number>;
}

export function recordSummary(meter: Meter, { requests, microseconds, errors }: WrkSummary): void {
  for (const [code, count] of Object.entries(errors)) meter.fail(code, count);
  // wrk counts every answer as a request, the bad and the late too.
  const succeeded = Math.max(0, requests - errors.status - errors.timeout);
  if (requests === 0) meter.fail('no answer');
  let recorded = 0;
  for (const [index, percentile] of PERCENTILES.entries()) {
    const upTo = Math.ceil((succeeded * percentile) / 100);
    meter.record((microseconds[index] ?? 0) / 1000, upTo - recorded);
    recorded = upTo;
  }
}

/** At least one wrk for every two cores, each with one thread, so that the master can see when one of them is saturated. */
export async function prepareWrk(context: SeriesContext, urls: string[], keepAlive: boolean): Promise<RunStep> {
  const { wrk } = await context.ensurePrograms({ wrk: { name: 'wrk', candidates: ['wrk'], packages: { apt: 'wrk' } } });
  const script = path.join(context.tempDir, 'summary.lua');
  writeFileSync(script, SCRIPT);

  return async ({ concurrency, seconds, requestsPerConnection, signal, meter, begin, end }) => {
    if (requestsPerConnection) throw new Error('wrk runs for a time, and cannot stop after a number of requests.');
    const count = Math.ceil(
      Math.min(concurrency, Math.max(availableParallelism() / 2, concurrency / CONNECTIONS_PER_PORT)),
    );
    let running = count;
    async function runOne(index: number): Promise<void> {
      const connections = Math.floor((concurrency + index) / count);
      const url = urls[index % urls.length] ?? '';
      const args = ['-t1', `-c${connections}`, `-d${Math.ceil(seconds)}`, '--timeout', '10', '-s', script, url];
      if (!keepAlive) args.unshift('-H', 'Connection: close');
      const child = await context.startProcess({ name: 'wrk', command: wrk, args, isGenerator: true });
      let output = '';
      child.stderr?.on('data', (text) => (output += String(text)));
      child.stdout?.on('data', (text) => {
        output += String(text);
        // The master awaits the same promise again, and reports its failure then.
        if (String(text).includes('over\n') && --running === 0) end().catch(() => undefined);
      });
      await once(child, 'close', { signal });
      const summary = /^\{.*/m.exec(output)?.[0];
      if (!summary) throw new Error(`wrk gave no result: ${output.trim()}`);
      recordSummary(meter, JSON.parse(summary) as WrkSummary);
    }
    await begin();
    await Promise.all(Array.from({ length: count }, (_, index) => runOne(index)));
  };
}
