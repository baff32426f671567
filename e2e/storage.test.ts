import fs from 'node:fs';
import path from 'node:path';
import { Redis } from 'ioredis';
import { startStack, waitFor } from './testing/index.ts';
import { enter } from './testing/person.ts';

const CELLS = ['u09tvw0', 'u09tvw', 'u09ty'];

let stack, ann, bo;
beforeAll(async () => {
  stack = await startStack({ rateLimits: true, env: { PROXIMITY_LOG_LEVEL: 'debug' } });
  [ann, bo] = [await enter(stack.url, 'Ann'), await enter(stack.url, 'Bo')];
  await bo.appear(CELLS[0], 10_000);
  for (const cell of CELLS) {
    await ann.appear(cell);
    await waitFor(() => bo.sees(ann) === cell);
  }
  await ann.call('location:set', { cell: `${CELLS[0]}zz` });
  await ann.must('location:clear');

  // A script that fails is the likeliest way for a cell to get into a log.
  const live = new Redis(stack.liveRedis);
  await live.set('location:{open}:records', 'the wrong type');
  await bo.call('location:set', { cell: CELLS[1] });
  live.disconnect();
  await stack.restart();
});
afterAll(() => stack.stop());

test('sessions and the choice to hide survive a restart', async () => {
  expect((await bo.http('GET', '/api/me')).user).toMatchObject({ id: bo.id, name: 'Bo' });
  const back = await ann.connectAgain();
  expect(await back.call('location:set', { cell: CELLS[1], auto: true })).toEqual({ ok: true, hidden: true });
  back.close();
});

test('no cell and no token reaches the data folder or the logs', () => {
  const files = fs.readdirSync(stack.dataDir, { recursive: true }).map((name) => path.join(stack.dataDir, name));
  const contents = files.filter((file) => fs.statSync(file).isFile()).map((file) => fs.readFileSync(file, 'latin1'));
  const written = contents.join('\n') + stack.logs();
  // The search does see into the store and the logs.
  expect(written).toContain(ann.id);
  expect(written).toContain('A handler failed');
  for (const secret of ['u09tv', 'u09ty', ann.token.split('.')[1]]) expect(written.includes(secret)).toBe(false);
});
