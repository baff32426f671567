import type { Snapshot } from './snapshot.ts';

const TIMEOUT_MS = 20_000;

export interface ProfilerAddress {
  url: string;
  token?: string;
}

export async function askProfiler(
  { url, token }: ProfilerAddress,
  { trees, withMemory }: { trees?: number[]; withMemory: boolean },
): Promise<Snapshot> {
  const address = new URL('/snapshot', url);
  if (trees) address.searchParams.set('trees', trees.join(','));
  if (!withMemory) address.searchParams.set('memory', 'off');
  const response = await fetch(address, {
    headers: { connection: 'close', ...(token && { authorization: `Bearer ${token}` }) },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((cause: unknown) => {
    throw new Error(`The profiler at ${url} does not answer.`, { cause });
  });
  if (response.status === 401) throw new Error(`The profiler at ${url} needs the right --profiler-token.`);
  if (!response.ok) throw new Error(`The profiler at ${url} answered with status ${response.status}.`);
  return (await response.json()) as Snapshot;
}
