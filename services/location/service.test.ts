import geohash from 'ngeohash';
import { expectNearest } from '../../e2e/testing/brute-force.ts';
import { REDIS_KINDS } from '../../e2e/testing/redis-server.ts';
import { startSystem } from '../../e2e/testing/system.ts';
import { waitFor } from '../../e2e/testing/wait-for.ts';
import { credentialOf } from '../../runtime/token.ts';
import { setUpChat } from '../chat/service.ts';
import { setUpSession } from '../session/service.ts';
import { setUpLocation } from './service.ts';

describe.each(REDIS_KINDS)('on a %s', (redis) => {
  let system;
  let towns = 0;
  /** Each test has a town of its own, far from the others. */
  let here, next, far;

  beforeAll(async () => {
    system = await startSystem({
      redis,
      services: { session: setUpSession, location: setUpLocation, chat: setUpChat },
    });
  });
  beforeEach(() => {
    here = geohash.encode(40.42, -170 + 12 * towns++, 6);
    next = geohash.neighbor(here, [1, 0]);
    far = geohash.neighbor(here, [12, 0]);
  });
  afterEach(() => system.closePeople());
  afterAll(() => system.stop());

  async function pair() {
    const [ann, bo] = [await system.enter('Ann'), await system.enter('Bo')];
    await Promise.all([ann.appear(here), bo.appear(next)]);
    await waitFor(() => ann.sees(bo) === next && bo.sees(ann) === here);
    return [ann, bo];
  }

  /** Resolves once `viewer` has seen a change made after everything before it. */
  async function settled(viewer) {
    const marker = await system.enter('Marker');
    await marker.must('location:set', { cell: here });
    await waitFor(() => viewer.sees(marker) === here);
  }

  test('two people see each other appear, move, go out of range and leave', async () => {
    const [ann, bo] = await pair();
    expect(ann.nearby.get(bo.id)).toEqual({ id: bo.id, name: 'Bo', cell: next });

    await bo.must('location:set', { cell: here.toUpperCase() });
    await waitFor(() => ann.sees(bo) === here);
    await bo.must('location:set', { cell: far });
    await waitFor(() => !ann.sees(bo) && !bo.sees(ann));
    await ann.must('nearby:watch', { radius: 10_000 });
    await waitFor(() => ann.sees(bo) === far);
    bo.close();
    // Not even someone who keeps changing a block holds him on the map.
    const pest = await system.enter();
    await waitFor(async () => {
      for (const name of ['user:block', 'user:unblock']) await pest.must(name, { id: bo.id });
      return !ann.sees(bo);
    }, 10_000);
  });

  test('someone who moves is sent only what differs, on each of their devices', async () => {
    const [ann, bo] = await pair();
    const phone = await ann.connectAgain();
    await phone.must('nearby:watch', { radius: 10_000 });
    await waitFor(() => phone.sees(bo) === next);
    const others = await Promise.all([1, 2, 3].map(() => system.enter()));
    await Promise.all(others.map((other) => other.must('location:set', { cell: here })));
    const cells = new Map([[bo.id, next], ...others.map(({ id }) => [id, here])]);
    // Only a step between two views of one instance can be sent as a difference.
    await waitFor(async () => {
      const cell = geohash.neighbor(here, [0, 1]) + '0123456789bcdefg'[ann.pushes.length % 16];
      cells.set(ann.id, (await ann.must('location:set', { cell })).cell);
      await waitFor(() => [ann, phone].forEach((device) => expectNearest(device.nearby, cells, cell, 2000)));
      return ann.received('nearby:update').some((update) => update.cell && !update.reset);
    });
    phone.close();
  });

  test('who sees is seen', async () => {
    const ann = await system.enter();
    const refusal = async () => (await ann.call('nearby:watch', { radius: 500 })).error;
    expect(await refusal()).toMatchObject({ code: 'no_location', reason: 'no_cell' });
    await Promise.all([ann.appear(here), ann.must('nearby:watch', { radius: 500 })]);
    await ann.must('location:clear');
    expect(await refusal()).toMatchObject({ code: 'no_location', reason: 'hidden' });
  });

  test('hiding covers every device, ends their watches, and only a deliberate request undoes it', async () => {
    const [ann, bo] = await pair();
    const phone = await system.secondDevice(bo);
    await phone.must('location:clear');
    await waitFor(() => !ann.sees(bo) && bo.nearby.size === 0);
    expect(bo.received('nearby:update').at(-1)).toEqual({ reset: true });
    expect(bo.received('location:choice').at(-1)).toEqual({ hidden: true, precision: 6 });

    expect(await bo.call('location:set', { cell: here, auto: true })).toEqual({ ok: true, hidden: true });
    await settled(ann);
    expect(ann.sees(bo)).toBeUndefined();
    await bo.must('location:set', { cell: here });
    await waitFor(() => ann.sees(bo) === here);
    expect(bo.nearby.size).toBe(0);
  });

  test('an automatic move is never finer than the last deliberate one, or than the default', async () => {
    const ann = await system.enter();
    const lands = async (cell, auto) => (await ann.must('location:set', { cell, auto })).cell;
    expect(await lands(`${here}0`, true)).toBe(here);
    expect(await lands(`${here}0`, false)).toBe(`${here}0`);
    expect(await lands(`${here}1`, true)).toBe(`${here}1`);
    expect(await lands(here.slice(0, 5), false)).toBe(here.slice(0, 5));
    expect(await lands(`${here}1`, true)).toBe(here.slice(0, 5));
  });

  test('two devices are one person, in the cell set last, until the last of them closes', async () => {
    const [ann, bo] = await pair();
    const phone = await system.secondDevice(bo);
    await phone.must('location:set', { cell: here, auto: true });
    await waitFor(() => ann.sees(bo) === here && bo.received('nearby:update').some(({ cell }) => cell === here));

    const leaver = await system.enter();
    await leaver.appear(here);
    await waitFor(() => ann.sees(leaver) === here);
    phone.close();
    leaver.close();
    await waitFor(() => !ann.sees(leaver), 10_000);
    expect(ann.sees(bo)).toBe(here);
  });

  test('of two requests that overtake each other, the older loses', async () => {
    const [ann, bo] = await pair();
    const { stamp: caller } = await system.bus.request('session:check', credentialOf(bo.token));
    const [first, second, third] = [1, 2, 3].map(() => system.bus.clock.nextVersion());
    const set = (cell, issuedAt) => system.bus.request('location:set', { cell }, { caller, issuedAt });

    await set(here, second);
    expect(await set(far, first)).toEqual({ hidden: false, cell: here });
    await system.bus.request('location:clear', {}, { caller, issuedAt: third });
    expect(await set(here, second)).toEqual({ hidden: true });
    await waitFor(() => !ann.sees(bo));
  });

  test('emptying live Redis loses nobody, un-hides nobody, and keeps the cell set last', async () => {
    const [ann, bo] = await pair();
    const [phone, cy] = [await system.secondDevice(bo), await system.enter('Cy')];
    await phone.must('location:set', { cell: here });
    await cy.appear(here);
    await (await system.secondDevice(cy)).must('location:clear');

    const resyncs = ann.received('resync').length;
    await system.live.client.flushall();
    await waitFor(() => ann.received('resync').length > resyncs && bo.received('resync').length > 0);
    await waitFor(() => ann.sees(bo) === here && bo.sees(ann) === here);
    await settled(ann);
    expect([ann.sees(bo), ann.sees(cy)]).toEqual([here, undefined]);
  });

  test('a block hides both from each other wherever they move, leaves no gap, and can be undone', async () => {
    const [ann, bo] = await pair();
    const others = await Promise.all(Array.from({ length: 55 }, () => system.enter()));
    await Promise.all(others.map((other) => other.must('location:set', { cell: geohash.neighbor(next, [1, 0]) })));
    await waitFor(() => ann.nearby.size === 51 && ann.sees(bo) === next);

    await ann.must('user:block', { id: bo.id });
    await waitFor(() => !ann.sees(bo) && !bo.sees(ann) && ann.nearby.size === 51);
    const since = bo.pushes.length;
    await bo.must('location:set', { cell: here });
    await system.live.client.flushall();
    await waitFor(() => bo.received('resync').length > 0);
    await settled(bo);
    expect(JSON.stringify(bo.pushes.slice(since))).not.toContain(ann.id);

    const [third] = others;
    await third.appear(here);
    await waitFor(() => ann.sees(third) === here && third.sees(bo) === here);
    await third.must('user:block', { id: ann.id });
    await ann.must('user:unblock', { id: bo.id });
    await waitFor(() => ann.sees(bo) === here && bo.sees(ann) === here && !ann.sees(third));
  });

  test('a crowd gets right lists in several lanes, through a change of instances', async () => {
    const crowd = await Promise.all(Array.from({ length: 130 }, () => system.enter()));
    const cells = new Map(crowd.map(({ id }, index) => [id, index < 110 ? here : `${next}${index % 10}`]));
    const moveAll = (some) => Promise.all(some.map((one) => one.must('location:set', { cell: cells.get(one.id) })));
    const allRight = () => crowd.forEach((one) => expectNearest(one.nearby, cells, cells.get(one.id), 2000));
    await moveAll(crowd);
    await Promise.all(crowd.map((one) => one.must('nearby:watch', { radius: 2000 })));
    await waitFor(allRight);
    expect(new Set(crowd.slice(0, 110).flatMap((one) => [...one.nearby.keys()])).size).toBeGreaterThan(51);

    for (const [round, change] of [() => system.add('location'), () => system.instances.location[0].stop()].entries()) {
      await change();
      const movers = crowd.slice(round * 20, round * 20 + 20);
      for (const { id } of movers) cells.set(id, `${next}${round}`);
      await moveAll(movers);
      await waitFor(allRight, 10_000);
    }
  });
});

let outage;
afterAll(() => outage?.stop());

test('lists stay live while chat is down, and a private one that had to wait for it stays live too', async () => {
  const services = { session: setUpSession, location: setUpLocation, chat: setUpChat };
  const system = (outage = await startSystem({ services, gateways: 1 }));
  const stopChat = () => Promise.all(system.instances.chat.map((instance) => instance.stop()));
  const [ann, bo, blocked] = await Promise.all([system.enter(), system.enter(), system.enter()]);
  await ann.must('user:block', { id: blocked.id });
  await stopChat();
  await ann.appear('ezjmgt');
  await Promise.all([bo, blocked].map((person) => person.must('location:set', { cell: 'ezjmgt' })));
  await system.add('chat');
  await waitFor(() => ann.sees(bo) === 'ezjmgt');
  await bo.appear('ezjmgt');

  await stopChat();
  await bo.must('location:set', { cell: 'ezjmgv' });
  await waitFor(() => ann.sees(bo) === 'ezjmgv' && bo.received('nearby:update').some(({ cell }) => cell === 'ezjmgv'));
  expect(ann.sees(blocked)).toBeUndefined();
});
