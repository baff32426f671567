import { once } from 'node:events';
import net from 'node:net';

export function withPort(address: string, port: number): string {
  return net.isIPv6(address) ? `[${address}]:${port}` : `${address}:${port}`;
}

/** The URL at which this machine reaches a server that listens on the address. */
export function urlOf(address: string, port: number): string {
  return `http://${withPort(['0.0.0.0', '::'].includes(address) ? 'localhost' : address, port)}`;
}

async function listenError(host: string, port: number): Promise<string | undefined> {
  const server = net.createServer((socket) => socket.destroy());
  try {
    await once(server.listen({ host, port, ipv6Only: net.isIPv6(host) }), 'listening');
    await once(server.close(), 'close');
    return undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code;
  }
}

function explain(code: string, address: string, port: number): string {
  const another = `choose another port, as in: PROXIMITY_PORT=${port >= 1024 && port < 65535 ? port + 1 : 8080} npm start`;
  if (code === 'EADDRINUSE') return `Port ${port} is already in use. Stop the program that has it, or ${another}`;
  if (code === 'EACCES') return `This user may not use port ${port}. Run as root, or ${another}`;
  return `PROXIMITY_HOST: cannot listen on ${address} (${code}). Is it an address of this machine?`;
}

/** Gives the addresses for nginx to listen on, after checking that it can. nginx is slow to give up on a busy port. */
export async function claimAddresses(host: string, port: number): Promise<[string, ...string[]]> {
  const first = host === 'localhost' || host === '::' ? { localhost: '127.0.0.1', '::': '0.0.0.0' }[host] : host;
  const firstError = await listenError(first, port);
  if (firstError) throw new Error(explain(firstError, first, port));
  if (first === host) return [first];

  // Browsers try ::1 first for localhost, so another program there would get our users. A machine may lack IPv6.
  const second = host === 'localhost' ? '::1' : host;
  const secondError = await listenError(second, port);
  if (secondError === 'EADDRINUSE') throw new Error(explain(secondError, second, port));
  return secondError ? [first] : [first, second];
}
