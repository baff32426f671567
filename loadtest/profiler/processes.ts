import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** The unit of /proc/<pid>/stat, fixed by Linux's interface whatever the kernel's own tick. */
const TICKS_PER_SECOND = 100;

export interface ProcessSample {
  pid: number;
  parent: number;
  name: string;
  /** Since it started. */
  cpuSeconds: number;
  memoryBytes: number;
}

/** Listing is cheap and measuring is not, so only the processes that are wanted get measured. */
export interface ListedProcess {
  pid: number;
  parent: number;
  measure(withMemory: boolean): ProcessSample;
}

/** "nginx: worker process" and "/usr/sbin/nginx -c …" are both nginx. Arguments may hold secrets, and are dropped. */
const nameOf = (command: string): string => path.basename(command.split(/[\0 ]/, 1)[0] ?? '').replace(/:$/, '');

/** A process can end at any moment, and another user's may be closed to us. */
function ifReadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const proc = (file: string): string => ifReadable(() => readFileSync(`/proc/${file}`, 'utf8')) ?? '';

function linuxCpuSeconds(pid: string, ticks: number): number {
  const threads = ifReadable(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  const nanoseconds = threads.reduce((sum, id) => sum + (parseInt(proc(`${pid}/task/${id}/schedstat`)) || 0), 0);
  // Ticks are coarse, but they also count threads that have ended.
  return Math.max(nanoseconds / 1e9, ticks / TICKS_PER_SECOND);
}

/** Pss splits shared pages between those who share them, so it can be added up. */
function linuxMemoryBytes(pid: string): number {
  const match = /^Pss:\s+(\d+)/m.exec(proc(`${pid}/smaps_rollup`)) ?? /^VmRSS:\s+(\d+)/m.exec(proc(`${pid}/status`));
  return Number(match?.[1] ?? 0) * 1024;
}

function listLinux(): ListedProcess[] {
  return readdirSync('/proc').flatMap((id) => {
    const stat = /^\d+$/.test(id) ? proc(`${id}/stat`) : '';
    if (!stat) return [];
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const ids = { pid: Number(id), parent: Number(fields[1]) };
    const measure = (withMemory: boolean): ProcessSample => ({
      ...ids,
      name: nameOf(proc(`${id}/cmdline`)) || stat.slice(stat.indexOf('(') + 1, stat.lastIndexOf(')')),
      cpuSeconds: linuxCpuSeconds(id, Number(fields[11]) + Number(fields[12])),
      memoryBytes: withMemory ? linuxMemoryBytes(id) : 0,
    });
    return [{ ...ids, measure }];
  });
}

/** Reads `ps -o pid=,ppid=,rss=,time=,command=`. Times are `[[days-]hours:]minutes:seconds`. */
export function parsePs(output: string): ProcessSample[] {
  return output
    .trim()
    .split('\n')
    .map((line) => {
      const [pid, parent, rss, time = '', command = ''] = line.trim().split(/\s+/);
      const [seconds = 0, minutes = 0, hours = 0, days = 0] = time.split(/[-:]/).map(Number).reverse();
      const cpuSeconds = ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
      const memoryBytes = Number(rss) * 1024;
      return { pid: Number(pid), parent: Number(parent), name: nameOf(command), cpuSeconds, memoryBytes };
    });
}

export function listProcesses(): ListedProcess[] {
  if (process.platform === 'linux') return listLinux();
  const output = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss=,time=,command='], {
    encoding: 'utf8',
    maxBuffer: 64 * 1024 * 1024,
    env: { ...process.env, LC_ALL: 'C' },
  });
  return parsePs(output).map((sample) => ({ ...sample, measure: () => sample }));
}

/** The given processes and all their descendants. */
export function treesOf<Item extends { pid: number; parent: number }>(all: Item[], roots: number[]): Item[] {
  const pids = new Set(roots);
  // A set's iterator also visits what is added on the way.
  for (const pid of pids) for (const item of all) if (item.parent === pid) pids.add(item.pid);
  return all.filter(({ pid }) => pids.has(pid));
}
