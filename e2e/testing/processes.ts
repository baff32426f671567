import { execFileSync } from 'node:child_process';

/** Every process that has not ended. */
export function livingProcesses() {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,uid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , , state]) => !state.startsWith('Z'))
    .map(([pid, parent, uid, , ...args]) => ({ pid: +pid, parent: +parent, uid: +uid, title: args.join(' ') }));
}

export function descendantsOf(pid: number, all = livingProcesses()): typeof all {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendantsOf(child.pid, all)]);
}
