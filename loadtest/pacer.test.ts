import { StepMeter } from './meter.ts';
import { pace } from './pacer.ts';

const { signal } = new AbortController();

test('keeps its schedule through a stall, and counts the wait as latency', async () => {
  const meter = new StepMeter();
  const due = [];
  const sent = await pace({ perSecond: 1000, seconds: 0.1, signal, meter }, (dueAtMs, index) => {
    expect(performance.now()).toBeGreaterThanOrEqual(dueAtMs);
    due.push(dueAtMs);
    if (index === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
    meter.done(dueAtMs);
  });
  expect(sent).toBe(100);
  due.forEach((dueAtMs, index) => expect(dueAtMs - due[0]).toBeCloseTo(index));
  expect(meter.read().latencyMs.p50).toBeGreaterThan(100);
  expect(meter.read().lateP99Ms).toBeGreaterThan(100);
});

test('stops at its limit, and at its signal', async () => {
  const plan = { perSecond: 50, seconds: 600, meter: new StepMeter() };
  expect(await pace({ ...plan, limit: 3, signal }, () => {})).toBe(3);
  const stopping = new AbortController();
  expect(await pace({ ...plan, signal: stopping.signal }, () => stopping.abort())).toBeLessThan(1000);
});

test("a meter takes in another's records, and keeps failures through warm-up", () => {
  const [meter, other] = [new StepMeter(), new StepMeter()];
  meter.record(900);
  meter.fail('busy');
  meter.forgetWarmUp();
  meter.record(1, 90);
  other.record(60_000, 10);
  other.fail('busy', 2);
  other.lose();
  meter.merge(other.export());
  expect(meter.read()).toMatchObject({ requests: 100, latencyMs: { p50: 1 }, failures: { busy: 3 }, lost: 1 });
  expect(meter.read().latencyMs.p99 / 60_000).toBeCloseTo(1);
});
