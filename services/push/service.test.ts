import { startPushServer } from '../../e2e/testing/push-server.ts';
import { REDIS_KINDS } from '../../e2e/testing/redis-server.ts';
import { startSystem } from '../../e2e/testing/system.ts';
import { waitFor } from '../../e2e/testing/wait-for.ts';
import { SESSION_LIFETIME_MS } from '../../protocol/limits.ts';
import { credentialOf } from '../../runtime/token.ts';
import { setUpSession } from '../session/service.ts';
import { setUpPush } from './service.ts';
import { SUBSCRIPTIONS_PER_USER } from './subscriptions.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
const message = (text, from = 'sender') => ({ kind: 'message', from, name: 'Zoë', text, photo: false });

describe.each(REDIS_KINDS)('on %s', (redis) => {
  let system, server;
  beforeAll(async () => {
    server = await startPushServer();
    const env = { PROXIMITY_PUSH_ORIGINS: ` ${server.origin}/, `, PROXIMITY_PUSH_CONTACT: 'mailto:ops@example.org' };
    system = await startSystem({ redis, services: { session: setUpSession, push: setUpPush }, gateways: 1, env });
  });
  afterEach(() => system.closePeople());
  afterAll(() => Promise.all([system.stop(), server.stop()]));

  const notify = (person, notification) =>
    system.bus.request('push:notify', { notifications: [{ user: person.id, notification }] });
  const stampOf = async (person) => (await system.bus.request('session:check', credentialOf(person.token))).stamp;
  const count = (person) => system.store.client.hlen(`push:{${person.id}}`);
  const isDropped = (person) => waitFor(async () => (await count(person)) === 0);
  const gets = (browser, texts) => waitFor(() => expect(browser.texts()).toEqual(texts));

  async function subscribed(browser = server.newBrowser()) {
    const person = await system.enter();
    await person.must('push:subscribe', browser.subscription);
    return [person, browser];
  }

  test('a notification arrives encrypted and signed, with the one key that every instance has', async () => {
    const [ana, browser] = await subscribed();
    const { key } = await ana.must('push:key');
    for (const instance of system.instances.push.splice(0)) {
      await system.add('push');
      await instance.stop();
    }
    await waitFor(async () => expect((await ana.must('push:key')).key).toBe(key));

    const others = Array.from({ length: 500 }, (_, index) => ({ user: `nobody${index}`, notification: message('x') }));
    const notification = message('مرحبا 👋');
    await system.bus.request('push:notify', { notifications: [...others, { user: ana.id, notification }] });
    await gets(browser, ['مرحبا 👋']);
    expect(browser.posts[0]).toMatchObject({
      payload: notification,
      vapid: { key, sub: 'mailto:ops@example.org' },
      headers: { 'content-encoding': 'aes128gcm', ttl: '604800', urgency: 'high' },
    });
    expect(browser.posts[0].vapid.exp * 1000 - Date.now()).toBeGreaterThan(0);
  });

  test('a long text is cut to fit, between characters', async () => {
    const [ana, browser] = await subscribed();
    await notify(ana, message('😀'.repeat(4000)));
    await gets(browser, ['😀'.repeat(200)]);
  });

  test('a topic is the same for one conversation on one device, and says nothing else', async () => {
    const [[ana, hers], [ben, his]] = [await subscribed(), await subscribed()];
    const topicOf = async (person, browser, from) => {
      await notify(person, message('hi', from));
      await waitFor(() => browser.posts.length > 0);
      return browser.posts.pop().headers.topic;
    };
    const topic = await topicOf(ana, hers, 'carla');
    expect(topic).toMatch(/^[\w-]{32}$/);
    expect(topic).not.toContain('carla');
    expect(await topicOf(ana, hers, 'carla')).toBe(topic);
    expect(await topicOf(ana, hers, 'dev')).not.toBe(topic);
    expect(await topicOf(ben, his, 'carla')).not.toBe(topic);
  });

  test('requests notify once in ten minutes, whichever instance hears of them', async () => {
    const [ana, browser] = await subscribed();
    for (let index = 0; index < 20; index++) await notify(ana, { kind: 'requests' });
    await gets(browser, ['requests']);
    await notify(ana, message('still heard'));
    await gets(browser, ['requests', 'still heard']);

    const quiet = `push:quiet:${ana.id}:requests`;
    expect(await system.live.client.ttl(quiet)).toBeGreaterThan(570);
    await system.live.client.del(quiet);
    await notify(ana, { kind: 'requests' });
    await gets(browser, ['requests', 'still heard', 'requests']);
  });

  test('a bad subscription is refused, and leaves the good one', async () => {
    const [ana, browser] = await subscribed();
    const good = browser.subscription;
    const reasonFor = async (change) => (await ana.call('push:subscribe', { ...good, ...change })).error?.reason;
    expect(await reasonFor({ endpoint: good.endpoint.replace('http:', 'https:') })).toBe('unknown_push_service');
    expect(await reasonFor({ endpoint: good.endpoint.replace('//', '//me:word@') })).toBe('unknown_push_service');
    expect(await reasonFor({ endpoint: 'not an address' })).toBe('unknown_push_service');
    expect(await reasonFor({ endpoint: good.endpoint + 'a'.repeat(2048) })).toBe('too_long');
    expect(await reasonFor({ keys: { ...good.keys, auth: 'short' } })).toBe('bad_input');
    expect(await reasonFor({ keys: { ...good.keys, p256dh: `B${'A'.repeat(86)}` } })).toBe('bad_push_key');
    await notify(ana, message('hi'));
    await gets(browser, ['hi']);
  });

  test.each([404, 410])('a subscription that gets %d is dropped', async (status) => {
    const [ana, browser] = await subscribed(server.newBrowser([status]));
    await notify(ana, message('hi'));
    await isDropped(ana);
    expect(browser.texts()).toEqual(['hi']);
  });

  test('a failing push service is tried again, and a redirect is not followed', async () => {
    const elsewhere = server.newBrowser();
    const [ana, browser] = await subscribed(
      server.newBrowser([307, { location: elsewhere.subscription.endpoint }], [503]),
    );
    await notify(ana, message('moved'));
    await gets(browser, ['moved']);
    await notify(ana, message('again'));
    await gets(browser, ['moved', 'again', 'again']);
    expect(elsewhere.posts).toEqual([]);
    expect(await count(ana)).toBe(1);
  });

  test('a device that is signed out from another gets nothing more, and the other carries on', async () => {
    const [phone, phoneBrowser] = await subscribed();
    const { code } = await system.bus.request('deviceCode:create', {}, { caller: await stampOf(phone) });
    const laptop = await stampOf(await system.bus.request('deviceCode:redeem', { code }));
    const laptopBrowser = server.newBrowser();
    await system.bus.request('push:subscribe', laptopBrowser.subscription, { caller: laptop });
    await notify(phone, message('to both'));
    await Promise.all([gets(phoneBrowser, ['to both']), gets(laptopBrowser, ['to both'])]);

    const { devices } = await system.bus.request('session:list', {}, { caller: laptop });
    await system.bus.request('session:revoke', { id: devices.find(({ current }) => !current).id }, { caller: laptop });
    await notify(phone, message('secret'));
    await gets(laptopBrowser, ['to both', 'secret']);
    await waitFor(async () => (await count(phone)) === 1);
    expect(phoneBrowser.texts()).toEqual(['to both']);
  });

  test('notifications do not keep an unused session alive, and stop when it expires', async () => {
    const [ana, browser] = await subscribed();
    const session = [`user:{${ana.id}}:sessions`, credentialOf(ana.token).tokenHash];
    ana.close();
    const longAgo = String(Date.now() - 30 * DAY_MS);
    await system.store.client.hset(...session, longAgo);
    await notify(ana, message('hi'));
    await gets(browser, ['hi']);
    expect(await system.store.client.hget(...session)).toBe(longAgo);

    await system.store.client.hset(...session, Date.now() - SESSION_LIFETIME_MS - DAY_MS);
    await notify(ana, message('secret'));
    await isDropped(ana);
    expect(browser.texts()).toEqual(['hi']);
  });

  test('a browser that changes user gets only the new user’s notifications', async () => {
    const [ana, browser] = await subscribed();
    const [ben] = await subscribed(browser);
    await notify(ana, message('for Ana'));
    await isDropped(ana);
    await notify(ben, message('for Ben'));
    await gets(browser, ['for Ben']);
  });

  test('a user keeps only the newest subscriptions, and one for each session and each browser', async () => {
    const ana = await system.enter();
    const stamp = await stampOf(ana);
    const subscribe = (session, browser) =>
      system.bus.request('push:subscribe', browser.subscription, { caller: { ...stamp, session } });
    const sessions = () => system.store.client.hkeys(`push:{${ana.id}}`);
    const holders = async () => (await system.store.client.keys('push:holder:*')).length;
    const holdersBefore = await holders();
    const browser = server.newBrowser();
    await subscribe('first', server.newBrowser());
    await subscribe('first', browser);
    await subscribe('second', browser);
    expect(await sessions()).toEqual(['second']);

    const later = Array.from({ length: SUBSCRIPTIONS_PER_USER }, (_, index) => `later${index}`);
    for (const session of later) await subscribe(session, server.newBrowser());
    expect((await sessions()).sort()).toEqual(later);
    expect(await holders()).toBe(holdersBefore + SUBSCRIPTIONS_PER_USER);
  });

  test('an export names the push service only, and unsubscribing or erasing leaves nothing', async () => {
    const keys = async () => (await system.store.client.keys('push:*')).sort();
    const before = await keys();
    const [[ana], [ben]] = [await subscribed(), await subscribed()];
    const { files } = await system.bus.request('push:export', {}, { caller: await stampOf(ana) });
    const json = [{ pushService: new URL(server.origin).host, renewedAt: expect.any(String) }];
    expect(files).toEqual([{ path: 'notifications.json', json }]);

    for (let time = 0; time < 2; time++) {
      expect(await system.bus.request('push:erase', { user: ana.id, space: 'open' })).toEqual({ done: true });
      await ben.must('push:unsubscribe');
    }
    expect(await keys()).toEqual(before);
  });
});
