import { startSystem } from '../../e2e/testing/system.ts';
import { setUpChat } from '../../services/chat/service.ts';
import { setUpSession } from '../../services/session/service.ts';
import { StepMeter } from '../meter.ts';
import { Crowd } from './crowd.ts';
import { closed, Retries } from './failures.ts';
import { Site } from './site.ts';
import { outcomesFor, Talk } from './talk.ts';
import { User } from './user.ts';

const TOKEN = 'the-operator-token-of-this-test-only';
const { signal } = new AbortController();
const closers = [];
let system;

beforeAll(async () => {
  const env = { PROXIMITY_RATE_LIMITS: 'on', PROXIMITY_LOADTEST_TOKEN: TOKEN };
  system = await startSystem({ services: { session: setUpSession, chat: setUpChat }, gateways: 1, env });
});
const close = () => Promise.all(closers.splice(0).map((closer) => closer()));
afterEach(close);
afterAll(() => system.stop());

const newCrowd = (token = TOKEN) =>
  new Crowd({ signal, onClose: (closer) => closers.push(closer) }, { url: system.urls[0], token });

test('the users made on a deployment are deleted at the end', async () => {
  const users = (await newCrowd().gather(5)).map(({ id }) => id);
  const standing = async () => (await system.bus.request('user:cards', { users, space: 'load-test' })).cards;
  expect(await standing()).toHaveLength(5);
  await close();
  expect(await standing()).toEqual([]);
});

test('a wrong token ends the set-up, and says why', async () => {
  await expect(newCrowd('wrong').gather(1)).rejects.toThrow('PROXIMITY_LOADTEST_TOKEN');
});

test.each(['websocket', 'polling'])(
  'by %s, each message is counted as delivered, refused or lost',
  async (transport) => {
    const crowd = newCrowd();
    const gather = jest.spyOn(crowd, 'gather');
    const talk = new Talk(crowd, transport);
    await talk.resize(2);
    const [ann, bo] = await gather.mock.results[0].value;
    const meter = new StepMeter();
    const exchange = async () => {
      for (let turn = 0; turn < 2; turn++) talk.send(performance.now(), outcomesFor(meter));
      await talk.drain(signal);
    };
    await exchange();
    await ann.call('user:block', { id: bo.id });
    bo.drop();
    await exchange();
    expect(meter.read()).toMatchObject({ requests: 2, failures: { you_blocked: 1 }, lost: 1 });
  },
);

test('after thousands of connections, the next comes from another loopback address where there is one', async () => {
  const { id, token } = await newCrowd().enter();
  const site = new Site(system.urls[0]);
  const sources = new Set(Array.from({ length: 6000 }, () => site.nextSource().localAddress));
  expect(sources.size).toBe(process.platform === 'linux' ? 2 : 1);
  const user = new User(site, id, token);
  closers.push(() => user.drop());
  await user.connect();
  expect((await user.call('profile:get', { id })).profile.id).toBe(id);
});

test('a closed transport is retried and counted, and a refusal for good is not', async () => {
  const [retries, meter] = [new Retries(), new StepMeter()];
  expect(await retries.persist(jest.fn().mockRejectedValueOnce(closed()).mockResolvedValue('back'))).toBe('back');
  const stranger = new User(new Site(system.urls[0]), 'nobody', 'no token');
  await expect(retries.persist(() => stranger.connect())).rejects.toMatchObject({ body: { reason: 'no_session' } });
  retries.report(meter);
  expect(meter.read().figures).toEqual({ 'retries after closed': 1, retries: 1 });
});
