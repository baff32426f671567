import { Pending } from './pending.ts';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

const add = (pending, name, count, onReply = () => undefined) =>
  Array.from({ length: count }, () => pending.add(name, onReply, 4200));

test('a request is settled once, by its reply or else by its deadline', () => {
  const [pending, onReply] = [new Pending(), jest.fn()];
  const [answered, late] = add(pending, 'event', 2, onReply);
  pending.settle(answered, true, '{}');
  jest.advanceTimersByTime(4500);
  for (const number of [answered, late]) pending.settle(number, true, '{}');
  expect(onReply.mock.calls).toEqual([
    [true, '{}'],
    [false, expect.stringContaining('"timeout"')],
  ]);
});

test('an event whose replies come late is refused until its queue is short, and other events are not', () => {
  const pending = new Pending();
  const numbers = add(pending, 'slow', 2000);
  expect(numbers).not.toContain(undefined);
  jest.advanceTimersByTime(1000);
  pending.settle(numbers.pop(), true, '{}');
  expect([...add(pending, 'slow', 1), ...add(pending, 'other', 1)]).toEqual([undefined, expect.any(Number)]);

  for (const number of numbers) pending.settle(number, true, '{}');
  expect(add(pending, 'slow', 2000)).not.toContain(undefined);
});

test('no more than 10,000 wait, however new they are', () => {
  expect(add(new Pending(), 'event', 10_001).indexOf(undefined)).toBe(10_000);
});
