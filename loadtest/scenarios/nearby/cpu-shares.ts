import { listProcesses, treesOf } from '../../profiler/processes.ts';

function cpuSecondsByPid(role: string): Map<number, number> {
  const samples = treesOf(listProcesses(), [process.pid]).map((listed) => listed.measure(false));
  const instances = samples.filter(({ name }) => name === `proximity:${role}`);
  return new Map(instances.map(({ pid, cpuSeconds }) => [pid, cpuSeconds]));
}

/** Gives a function for each instance's share of the role's CPU since now. It sees only a stack that we started. */
export function watchCpuShares(role: string): () => number[] {
  const before = cpuSecondsByPid(role);
  return () => {
    const used = Array.from(cpuSecondsByPid(role), ([pid, seconds]) => seconds - (before.get(pid) ?? 0));
    const total = used.reduce((sum, seconds) => sum + seconds, 0);
    return total > 0 ? used.map((seconds) => seconds / total) : [];
  };
}
