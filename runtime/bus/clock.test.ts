import { Clock } from './clock.ts';

test("a clock that is a minute off takes Redis's time", () => {
  const clock = new Clock();
  const now = performance.now();
  clock.correct(Date.now() + 60_000, now, now);
  expect(Math.abs(clock.nowMs() - Date.now() - 60_000)).toBeLessThan(1000);
});

test('a slow answer does not move a clock that is right', () => {
  const clock = new Clock();
  const now = performance.now();
  clock.correct(clock.nowMs() - 19_000, now - 20_000, now);
  expect(Math.abs(clock.nowMs() - Date.now())).toBeLessThan(1000);
});

test('versions rise even when the clock is set back', () => {
  const clock = new Clock();
  const before = clock.nextVersion();
  clock.correct(Date.now() - 60_000, performance.now(), performance.now());
  expect(clock.nextVersion()).toBeGreaterThan(before);
});
