import { setTimeout as sleep } from 'node:timers/promises';
import { isListening } from './sockets.ts';

const POLL_MS = 50;
const REQUEST_TIMEOUT_MS = 6_000;
const NOTICE_EVERY_MS = 15_000;
/** Long, because the store reads all its data before it answers. */
const GIVE_UP_MS = 5 * 60_000;

async function whyNotReady(url: string, gatewaySockets: string[], signal: AbortSignal): Promise<string | undefined> {
  for (const socket of gatewaySockets) if (!(await isListening(socket))) return 'a gateway is not listening yet';
  try {
    const response = await fetch(`${url}/readyz`, {
      signal: AbortSignal.any([signal, AbortSignal.timeout(REQUEST_TIMEOUT_MS)]),
    });
    const body = await response.text();
    return response.ok ? undefined : `/readyz says ${body.trim()}`;
  } catch {
    return '/readyz does not answer';
  }
}

/** Resolves once every gateway listens and `/readyz` is 200 through nginx, or when the signal aborts. */
export async function waitUntilReady(url: string, gatewaySockets: string[], signal: AbortSignal): Promise<void> {
  const startedAt = Date.now();
  let noticeAt = startedAt + NOTICE_EVERY_MS;
  while (!signal.aborted) {
    const reason = await whyNotReady(url, gatewaySockets, signal);
    if (!reason) return;
    if (Date.now() - startedAt > GIVE_UP_MS) throw new Error(`Proximity did not become ready: ${reason}.`);
    if (Date.now() > noticeAt) {
      console.error(`Still starting: ${reason}`);
      noticeAt += NOTICE_EVERY_MS;
    }
    await sleep(POLL_MS);
  }
}
