import { setTimeout as sleep } from 'node:timers/promises';
import { isRetryable, Refusal } from '../../protocol/errors.ts';

/** The web client's backoff: Socket.IO's own, from half a second. */
const FIRST_DELAY_MS = 500;
const MAX_DELAY_MS = 5000;
const JITTER = 0.5;
const GIVE_UP_AFTER_MS = 60_000;

/** The transport closed or could not be opened. Its reason is the system's code, where there is one. */
export function closed(cause?: unknown): Refusal {
  const { code = 'closed', message = 'The connection closed.' } = (cause ?? {}) as { code?: string; message?: string };
  return new Refusal({ code: 'timeout', reason: code, message });
}

/** The name under which a failure is counted. Any other error is a fault of the load test's, and is thrown on. */
export function reasonOf(error: unknown): string {
  if (error instanceof Refusal) return error.body.reason;
  throw error;
}

export function backoffMs(attempt: number): number {
  return Math.min(MAX_DELAY_MS, FIRST_DELAY_MS * 2 ** attempt * (1 + JITTER * (2 * Math.random() - 1)));
}

/** Tries again as a well-behaved client does, and counts how often that was needed. */
export class Retries {
  readonly #signal: AbortSignal | undefined;
  readonly #counts = new Map<string, number>();

  constructor(signal?: AbortSignal) {
    this.#signal = signal;
  }

  /** `attempts` is how many steps of the backoff the caller has taken already. */
  async persist<Result>(act: () => Promise<Result>, attempts = 0): Promise<Result> {
    const giveUpAtMs = performance.now() + GIVE_UP_AFTER_MS;
    for (;;) {
      try {
        return await act();
      } catch (error) {
        if (!(error instanceof Refusal && isRetryable(error.body))) throw error;
        const waitMs = error.body.retryAfterMs ?? backoffMs(attempts++);
        if (this.#signal?.aborted || performance.now() + waitMs > giveUpAtMs) throw error;
        this.#counts.set(error.body.reason, (this.#counts.get(error.body.reason) ?? 0) + 1);
        await sleep(waitMs);
      }
    }
  }

  report(meter: { figure(name: string, value: number): void }): void {
    let total = 0;
    for (const [reason, count] of this.#counts) {
      meter.figure(`retries after ${reason}`, count);
      total += count;
    }
    meter.figure('retries', total);
  }
}
