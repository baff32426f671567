import { once } from 'node:events';
import { REDIS_KINDS } from '../e2e/testing/redis-server.ts';
import { startSystem } from '../e2e/testing/system.ts';
import { waitFor } from '../e2e/testing/wait-for.ts';
import { commonRefusals } from '../protocol/errors.ts';
import { startSwitchWorker } from './switch-worker.ts';

/** Stands in for the location service, and answers with its own id. */
function echo({ bus }) {
  bus.serve('nearby:open', ({ topic }) => {
    if (topic === 'refuse') throw commonRefusals.no_session();
    return { version: 1, push: `${bus.id} ${topic}` };
  });
}

describe.each(REDIS_KINDS)('on a %s', (redis) => {
  let system, bus, first, second;
  beforeAll(async () => {
    system = await startSystem({ redis, services: { location: echo }, gateways: 0 });
    ({ bus } = system);
    [first, second] = system.instances.location.map((instance) => instance.bus);
  });
  afterAll(() => system.stop());

  const ask = async (topic) => (await bus.request('nearby:open', { topic })).push;
  const publishes = async () => {
    const statistics = await system.live.client.info('commandstats');
    return Number(/cmdstat_s?publish:calls=(\d+)/.exec(statistics)[1]);
  };
  /** A frame as a process that is no member would write it. */
  const inject = (receiver, frame) =>
    system.live.client[redis === 'Redis Cluster' ? 'spublish' : 'publish'](`bus:${receiver}`, frame);

  test('a key always reaches the instance that owns it, and keys are shared out', async () => {
    const keys = Array.from({ length: 200 }, (_, index) => `key ${index}`);
    const owners = keys.map((key) => (first.owns(key) ? first.id : second.id));
    expect(await Promise.all(keys.map(ask))).toEqual(keys.map((key, index) => `${owners[index]} ${key}`));
    expect(Math.abs(owners.filter((owner) => owner === first.id).length - 100)).toBeLessThan(40);
  });

  test('any text arrives as it was sent', async () => {
    const text = `tab\t line\n quote" 😀 \u2028 \ud800 \0 ${'ü'.repeat(100_000)}`;
    expect((await ask(text)).endsWith(` ${text}`)).toBe(true);
  });

  test('a thousand requests at once share a few frames', async () => {
    const before = await publishes();
    await Promise.all(Array.from({ length: 1000 }, (_, index) => ask(`key ${index}`)));
    expect((await publishes()) - before).toBeLessThan(100);
  });

  test('a refusal comes back as one, and a role that is not running is unavailable', async () => {
    await expect(ask('refuse')).rejects.toMatchObject({ body: { code: 'unauthorized' } });
    await expect(bus.request('me:get', {})).rejects.toMatchObject({ body: { code: 'unavailable' } });
  });

  test('a notice goes once to each process that holds any of its topics, and to no other', async () => {
    const heard = [];
    for (const each of [first, second]) each.hear('session:changed', ({ user }) => heard.push([each.id, user]));
    for (const topic of ['a', 'b']) first.subscribe(topic);
    second.subscribe('c');
    await Promise.all([first.flushed(), second.flushed()]);
    bus.notify(['a', 'b'], 'session:changed', { user: 'one' });
    bus.notify(['b', 'c'], 'session:changed', { user: 'two' });
    await waitFor(() => heard.filter(([, user]) => user === 'two').length === 2);
    expect(heard.filter(([, user]) => user === 'one')).toEqual([[first.id, 'one']]);
  });

  test('a feed without an audience is reported to its publisher', async () => {
    bus.feed('nobody', 'nearby:update', 7, '{}');
    expect(await once(bus, 'unheard')).toEqual(['nobody', 7]);
  });

  test.each([
    ['a missing frame', () => `gateway.skips\t2\t${Date.now()}`],
    ['a frame that comes too late', () => `gateway.late\t1\t${Date.now() - 10_000}\nP\ta\tsession:changed\t\t{}`],
  ])('%s is passed on to everyone as a break', async (_, frame) => {
    const published = jest.fn();
    first.on('published', published);
    const breaks = [bus, first, second].map((each) => once(each, 'break'));
    await inject(system.workers[0].id, frame());
    await Promise.all(breaks);
    expect(published).not.toHaveBeenCalled();
  });

  test('what is published while subscribers are cut off arrives, or is followed by a break', async () => {
    const outcome = Promise.race([once(second, 'break'), once(second, 'published')]);
    await system.live.client.call('CLIENT', 'KILL', 'TYPE', 'pubsub');
    bus.notify(['c'], 'session:changed', { user: 'lost' });
    await outcome;
    await waitFor(async () => (await ask('key')).endsWith('key'));
  });

  test('replacing every worker loses no request and no subscription', async () => {
    await waitFor(async () => (await system.live.client.zcard('bus:members')) === 5 && bus.probe('location', 500));
    let replacing = true;
    const traffic = (async () => {
      while (replacing) await ask('key');
    })();
    for (const index of [0, 1]) {
      const old = system.workers[index];
      system.workers[index] = await startSwitchWorker(system.settings);
      await old.stop();
    }
    replacing = false;
    await traffic;
    bus.notify(['c'], 'session:changed', { user: 'three' });
    expect(await once(second, 'published')).toEqual([['c'], 'session:changed', '{"user":"three"}', undefined]);
  });
});
