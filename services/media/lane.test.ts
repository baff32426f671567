import { Lane } from './lane.ts';

test('users take turns, and work beyond the queue is refused without being done', async () => {
  const lane = new Lane({ running: 1, waiting: 4, waitMs: 10_000 });
  const done = [];
  const runs = ['a', 'a', 'a', 'a', 'b', 'c'].map((user) => lane.run(user, async () => done.push(user)));
  await expect(runs.pop()).rejects.toMatchObject({ body: { code: 'unavailable' } });
  await Promise.all(runs);
  expect(done).toEqual(['a', 'a', 'b', 'a', 'a']);
});

test('work whose turn does not come in time is refused, and a failure frees its place', async () => {
  const lane = new Lane({ running: 1, waiting: 1, waitMs: 5 });
  let fail;
  const slow = lane.run('a', () => new Promise((_, reject) => (fail = reject)));
  await expect(lane.run('b', async () => 'late')).rejects.toMatchObject({ body: { code: 'unavailable' } });
  fail(new Error('Failed'));
  await expect(slow).rejects.toThrow('Failed');
  expect(await lane.run('b', async () => 'next')).toBe('next');
});
