import { setTimeout as sleep } from 'node:timers/promises';

/** Retries until the check neither throws nor gives `false`, and gives its result. */
export async function waitFor<T>(check: () => T | Promise<T>, timeoutMs = 15_000): Promise<T> {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(25)) {
    try {
      const result = await check();
      if (result === false) throw new Error(`Still false after ${timeoutMs} ms: ${String(check)}`);
      return result;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}
