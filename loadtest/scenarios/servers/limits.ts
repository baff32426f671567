import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

const MOST_CONNECTIONS = 30_000;
/** Linux searches ever longer for a free source port as the connections to one address and port add up. */
export const CONNECTIONS_PER_PORT = 5_000;
/** Left free for everything that is not a test connection. */
const RESERVE = 100;

function kernelSetting(linux: string, mac: string[]): number[] {
  const text =
    process.platform === 'linux'
      ? readFileSync(`/proc/sys/net/${linux}`, 'utf8')
      : execFileSync('/usr/sbin/sysctl', ['-n', ...mac], { encoding: 'utf8' });
  return text.trim().split(/\s+/).map(Number);
}

export function machineLimits(): { descriptors: number; backlog: number; connections: number } {
  // Node has raised its own limit as far as it may, and its children inherit that.
  const descriptors = Number(execFileSync('/bin/sh', ['-c', 'ulimit -n'], { encoding: 'utf8' })) || Infinity;
  const [backlog = 128] = kernelSetting('core/somaxconn', ['kern.ipc.somaxconn']);
  const ends = ['net.inet.ip.portrange.first', 'net.inet.ip.portrange.last'];
  const [firstPort = 0, lastPort = 0] = kernelSetting('ipv4/ip_local_port_range', ends);
  const room = Math.min(descriptors, lastPort - firstPort) - RESERVE;
  return { descriptors, backlog, connections: Math.min(MOST_CONNECTIONS, room >= 1000 ? room - (room % 1000) : room) };
}
