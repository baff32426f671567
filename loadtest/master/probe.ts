import { askProfiler, type ProfilerAddress } from '../profiler/client.ts';
import { type ProcessSample, treesOf } from '../profiler/processes.ts';
import { type Snapshot, sumByName } from '../profiler/snapshot.ts';
import { STACK, type Workspace } from './workspace.ts';

/** On a deployment's machine, the processes that are taken to be ours. */
const DEPLOYED = /^(?:proximity:(?!loadtest|profiler)|nginx$|redis-server$|valkey-server$|turnserver$)/;

export interface Sample extends Pick<Snapshot, 'atSeconds' | 'system'> {
  tested: ProcessSample[];
  generators: ProcessSample[];
  /** It was taken on the generator's own machine. */
  isLocal: boolean;
}

export type Probe = (withMemory: boolean) => Promise<Sample>;

export interface Resources {
  /** 100 is one core. */
  cpuPercent: number;
  memoryBytes: number;
  byName: { name: string; count: number; cpuPercent: number; memoryBytes: number }[];
  /** The whole machine, with the generator if it runs there. */
  system: { cores: number; cpuPercent: number; memoryBytes: number };
}

/** Sees only what the workspace has started. */
export function localProbe(profiler: ProfilerAddress, workspace: Pick<Workspace, 'running'>): Probe {
  return async (withMemory) => {
    const roots = workspace.running.map(({ options, process }) => ({ ...options, pid: process.pid ?? 0 }));
    const { atSeconds, system, processes } = await askProfiler(profiler, {
      trees: roots.map(({ pid }) => pid),
      withMemory,
    });
    const under = (isGenerator: boolean): ProcessSample[] =>
      roots
        .filter((root) => Boolean(root.isGenerator) === isGenerator)
        .flatMap(({ pid, name }) => treesOf(processes, [pid]).map((own) => (name === STACK ? own : { ...own, name })));
    return { atSeconds, system, tested: under(false), generators: under(true), isLocal: true };
  };
}

export function deploymentProbe(profiler: ProfilerAddress): Probe {
  return async (withMemory) => {
    const { atSeconds, system, processes } = await askProfiler(profiler, { withMemory });
    return {
      atSeconds,
      system,
      tested: processes.filter(({ name }) => DEPLOYED.test(name)),
      generators: [],
      isLocal: false,
    };
  };
}

export const memoryOf = ({ tested }: Sample): number => tested.reduce((sum, item) => sum + item.memoryBytes, 0);

/** Each process with the CPU that it used between two samples. One that is new used all of its own. */
export function usedBetween(from: Sample, to: Sample, group: 'tested' | 'generators'): ProcessSample[] {
  const before = new Map(from[group].map(({ pid, cpuSeconds }) => [pid, cpuSeconds]));
  return to[group].map((item) => ({ ...item, cpuSeconds: Math.max(0, item.cpuSeconds - (before.get(item.pid) ?? 0)) }));
}

/** CPU over the whole window, and memory as it was in the snapshot. */
export function resourcesOf(first: Sample, snapshot: Sample, last: Sample): Resources {
  const percent = (cpuSeconds: number): number => (100 * cpuSeconds) / (last.atSeconds - first.atSeconds);
  const memory = new Map(sumByName(snapshot.tested).map(({ name, memoryBytes }) => [name, memoryBytes]));
  const byName = sumByName(usedBetween(first, last, 'tested')).map(({ name, count, cpuSeconds }) => ({
    name,
    count,
    cpuPercent: percent(cpuSeconds),
    memoryBytes: memory.get(name) ?? 0,
  }));
  return {
    cpuPercent: byName.reduce((sum, { cpuPercent }) => sum + cpuPercent, 0),
    memoryBytes: memoryOf(snapshot),
    byName,
    system: {
      cores: last.system.cores,
      cpuPercent: percent(last.system.cpuSeconds - first.system.cpuSeconds),
      memoryBytes: snapshot.system.memoryBytes,
    },
  };
}
