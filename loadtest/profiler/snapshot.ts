import os from 'node:os';
import { listProcesses, type ProcessSample, treesOf } from './processes.ts';

export interface Snapshot {
  /** On the profiler's monotonic clock. CPU figures are counters: divide their growth by the growth of this. */
  atSeconds: number;
  system: { cores: number; cpuSeconds: number; memoryBytes: number; totalMemoryBytes: number };
  byName: { name: string; count: number; cpuSeconds: number; memoryBytes: number }[];
  processes: ProcessSample[];
}

export function sumByName(processes: ProcessSample[]): Snapshot['byName'] {
  const totals = new Map<string, Snapshot['byName'][number]>();
  for (const { name, cpuSeconds, memoryBytes } of processes) {
    const total = totals.get(name) ?? { name, count: 0, cpuSeconds: 0, memoryBytes: 0 };
    total.count++;
    total.cpuSeconds += cpuSeconds;
    total.memoryBytes += memoryBytes;
    totals.set(name, total);
  }
  return [...totals.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** Covers every process, or only the trees under `roots`. */
export function takeSnapshot(roots: number[] | undefined, withMemory: boolean): Snapshot {
  const all = listProcesses();
  const atSeconds = performance.now() / 1000;
  const processes = (roots ? treesOf(all, roots) : all).map((item) => item.measure(withMemory));
  const cpus = os.cpus();
  const system = {
    cores: cpus.length,
    cpuSeconds: cpus.reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0) / 1000,
    memoryBytes: os.totalmem() - os.freemem(),
    totalMemoryBytes: os.totalmem(),
  };
  return { atSeconds, system, byName: sumByName(processes), processes };
}
