import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import geohash from 'ngeohash';
import { expectNearest } from './testing/brute-force.ts';
import { startStack, waitFor } from './testing/index.ts';
import { enter } from './testing/person.ts';

const CELLS = ['ezjmgt', ...geohash.neighbors('ezjmgt')];

let stack, live;
let people = [];
beforeAll(async () => {
  stack = await startStack();
  live = new Redis(stack.liveRedis).on('error', () => undefined);
});
afterEach(() => people.splice(0).forEach((person) => person.close()));
afterAll(async () => {
  live.disconnect();
  await stack.stop();
});

/** As the web client does: a request is repeated until it is acknowledged. */
const insist = (person, name, input) => waitFor(() => person.must(name, input));

let towns = 0;

/** People move all the while, and some hide, before and during the fault. Then every list must come right. */
async function survive(fault) {
  // Each run has a town of its own, so that those who left the last one do not count.
  const town = 'cdfgu'[towns++];
  const cellNumber = (number) => town + CELLS[number % CELLS.length].slice(1);
  people = await Promise.all(Array.from({ length: 24 }, () => enter(stack.url)));
  const cells = new Map(people.map(({ id }, index) => [id, cellNumber(index)]));
  await Promise.all(people.map((person) => person.appear(cells.get(person.id), 10_000)));
  const [movers, hiders] = [people.slice(0, 16), people.slice(16)];
  const allRight = () => movers.forEach((one) => expectNearest(one.nearby, cells, cells.get(one.id), 10_000));
  await waitFor(allRight);

  const reappeared = [];
  for (const mover of movers) {
    const seenGone = new Set();
    mover.socket.on('nearby:update', () => {
      for (const hider of hiders) {
        if (!mover.sees(hider)) seenGone.add(hider.id);
        else if (seenGone.has(hider.id)) reappeared.push(hider.id);
      }
    });
  }
  const hide = async (hider) => {
    await insist(hider, 'location:clear');
    cells.delete(hider.id);
    await insist(hider, 'location:set', { cell: cellNumber(0), auto: true });
  };
  let moving = true;
  const moves = movers.map(async (mover, index) => {
    // The pause only paces the traffic.
    for (let step = index; moving; await sleep(60)) {
      cells.set(mover.id, cellNumber(++step));
      await insist(mover, 'location:set', { cell: cells.get(mover.id), auto: true });
    }
  });

  await Promise.all(hiders.slice(0, 4).map(hide));
  const lastHides = hiders.slice(4).map(hide);
  const mend = await fault();
  const deadline = Date.now() + 10_000;
  await waitFor(() => movers.every((mover) => mover.received('resync').length > 0), 10_000);
  moving = false;
  await Promise.all([...moves, ...lastHides]);
  await waitFor(allRight, deadline - Date.now());

  await mend?.();
  await Promise.all(movers.map((mover) => insist(mover, 'location:set', { cell: cellNumber(0), auto: true })));
  for (const { id } of movers) cells.set(id, cellNumber(0));
  await waitFor(allRight, 10_000);
  expect(reappeared).toEqual([]);
}

const workers = async () => (await live.zrange('bus:members', 0, -1)).filter((id) => id.startsWith('switch.'));

/** With two instances of each role, each worker carries half of them. */
async function withBothWorkers(fault) {
  await waitFor(async () => (await workers()).length === 2);
  await survive(() => fault(stack.pids('switch')[0]));
}

test('lists come right, and nobody hidden reappears, when a switch worker is killed', () =>
  withBothWorkers((pid) => void process.kill(pid, 'SIGKILL')));

test('lists come right, and nobody hidden reappears, when a switch worker is paused and wakes with old frames', () =>
  withBothWorkers((pid) => {
    process.kill(pid, 'SIGSTOP');
    return async () => {
      process.kill(pid, 'SIGCONT');
      await waitFor(async () => (await workers()).length === 2);
    };
  }));

test('lists come right when a location instance is killed', () =>
  survive(() => void process.kill(stack.pids('location')[0], 'SIGKILL')));

test('lists come right when live Redis is killed', () =>
  survive(() => void process.kill(stack.pids('live-redis')[0], 'SIGKILL')));

test('those whose gateway dies are gone within 30 s, and the others stay', async () => {
  people = await Promise.all(Array.from({ length: 12 }, () => enter(stack.url)));
  await Promise.all(people.map((person) => person.appear('r3gx2f')));
  await waitFor(() => people.every((person) => person.nearby.size === 12));

  process.kill(stack.pids('gateway')[0], 'SIGKILL');
  await waitFor(() => people.some((person) => !person.socket.connected));
  await waitFor(() => {
    const left = people.filter((person) => person.socket.connected);
    expect(left.length).toBeGreaterThan(0);
    for (const person of left) expect([...person.nearby.keys()].sort()).toEqual(left.map(({ id }) => id).sort());
  }, 30_000);
});
