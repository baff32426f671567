import { build, decodeFromCompressedBase64, encodeIntoCompressedBase64, type Histogram } from 'hdr-histogram-js';
import type { Meter } from './scenario.ts';

export interface Reading {
  requests: number;
  latencyMs: { p50: number; p90: number; p99: number; p999: number; max: number } | undefined;
  /** How late the generator sent its requests. */
  lateP99Ms: number;
  failures: Record<string, number>;
  lost: number;
  figures: Record<string, number>;
}

interface Exported {
  latency: string;
  lateness: string;
  failures: [string, number][];
  lost: number;
  figures: [string, number][];
}

const microseconds = (ms: number): number => Math.max(0, Math.round(ms * 1000));
const histogram = (): Histogram => build({ bitBucketSize: 64, numberOfSignificantValueDigits: 3 });

export class StepMeter implements Meter {
  readonly #latency = histogram();
  readonly #lateness = histogram();
  readonly #failures = new Map<string, number>();
  readonly #figures = new Map<string, number>();
  #lost = 0;

  get requests(): number {
    return this.#latency.totalCount;
  }

  done(dueAtMs: number): void {
    this.record(performance.now() - dueAtMs);
  }

  record(latencyMs: number, count = 1): void {
    if (count > 0) this.#latency.recordValueWithCount(microseconds(latencyMs), count);
  }

  fail(code: string, count = 1): void {
    if (count > 0) this.#failures.set(code, (this.#failures.get(code) ?? 0) + count);
  }

  lose(count = 1): void {
    this.#lost += count;
  }

  late(byMs: number): void {
    this.#lateness.recordValue(microseconds(byMs));
  }

  figure(name: string, value: number): void {
    this.#figures.set(name, value);
  }

  /** Failures and losses stay: one during set-up is still one. */
  forgetWarmUp(): void {
    this.#latency.reset();
    this.#lateness.reset();
    this.#figures.clear();
  }

  export(): string {
    return JSON.stringify({
      latency: encodeIntoCompressedBase64(this.#latency),
      lateness: encodeIntoCompressedBase64(this.#lateness),
      failures: [...this.#failures],
      lost: this.#lost,
      figures: [...this.#figures],
    } satisfies Exported);
  }

  merge(exported: string): void {
    const { latency, lateness, failures, lost, figures } = JSON.parse(exported) as Exported;
    this.#latency.add(decodeFromCompressedBase64(latency, 64));
    this.#lateness.add(decodeFromCompressedBase64(lateness, 64));
    for (const [code, count] of failures) this.fail(code, count);
    for (const [name, value] of figures) this.figure(name, value);
    this.lose(lost);
  }

  read(): Reading {
    const at = (percentile: number): number => this.#latency.getValueAtPercentile(percentile) / 1000;
    return {
      requests: this.requests,
      latencyMs: this.requests ? { p50: at(50), p90: at(90), p99: at(99), p999: at(99.9), max: at(100) } : undefined,
      lateP99Ms: this.#lateness.getValueAtPercentile(99) / 1000,
      failures: Object.fromEntries(this.#failures),
      lost: this.#lost,
      figures: Object.fromEntries(this.#figures),
    };
  }
}
