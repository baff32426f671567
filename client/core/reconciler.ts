import { isRetryable, type ErrorBody } from '../../protocol/errors.ts';
import { failureOf } from './failure.ts';

const FIRST_RETRY_MS = 400;
const LONGEST_RETRY_MS = 5000;

/**
 * Brings the server in line with what the user wants now, one request at a time. `next` looks at the present state and
 * starts the request that is due, if any, so a retry sends the latest wish and never a stale one.
 */
export class Reconciler {
  private readonly next: () => Promise<void> | undefined;
  private readonly report: (failure: ErrorBody | undefined) => void;
  private running = false;
  private failures = 0;
  private retry: ReturnType<typeof setTimeout> | undefined;

  constructor(next: () => Promise<void> | undefined, report: (failure: ErrorBody | undefined) => void) {
    this.next = next;
    this.report = report;
  }

  /** Call it whenever something that `next` reads has changed. */
  poke(): void {
    if (!this.running) void this.run();
  }

  private async run(): Promise<void> {
    this.running = true;
    clearTimeout(this.retry);
    try {
      // Lets the caller finish changing state, so that no half-made wish is sent.
      await Promise.resolve();
      for (let request = this.next(); request; request = this.next()) await request;
    } catch (error) {
      this.fail(error);
      return;
    }
    this.running = false;
    this.failures = 0;
    this.report(undefined);
  }

  private fail(error: unknown): void {
    try {
      const failure = failureOf(error);
      this.report(failure);
      if (!isRetryable(failure) && failure.code !== 'no_location') return;
      const backoffMs = Math.min(FIRST_RETRY_MS * 2 ** this.failures++, LONGEST_RETRY_MS) * (0.5 + Math.random() / 2);
      this.retry = setTimeout(() => this.poke(), Math.max(backoffMs, failure.retryAfterMs ?? 0));
    } finally {
      this.running = false;
    }
  }
}
