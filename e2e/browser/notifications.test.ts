import { launchBrowser, startStack, waitFor } from '../testing/index.ts';
import { connect, enter } from '../testing/person.ts';
import { startPushServer } from '../testing/push-server.ts';
import { PHONE, visit } from './testing/visitor.ts';

const PARIS = { latitude: 48.8566, longitude: 2.3522 };

let stack, browser, server, ben;

beforeAll(async () => {
  server = await startPushServer();
  [stack, browser] = await Promise.all([
    startStack({ instances: 1, env: { PROXIMITY_PUSH_ORIGINS: server.origin } }),
    launchBrowser({ args: ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'] }),
  ]);
  ben = await enter(stack.url, 'Ben');
  ben.close();
});

afterAll(() => Promise.all([browser?.close(), stack?.stop(), server.stop()]));

/** Runs in the page. Takes the place of the browser maker's push service, and keeps its state across reloads. */
function standInForPushService(subscription) {
  const present = () =>
    localStorage.pushKey && {
      options: { applicationServerKey: Uint8Array.from(localStorage.pushKey.split(',')).buffer },
      toJSON: () => subscription,
      unsubscribe: async () => delete localStorage.pushKey,
    };
  PushManager.prototype.getSubscription = async () => present() ?? null;
  PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
    if (localStorage.pushBroken) throw new DOMException('Registration failed', 'AbortError');
    localStorage.pushKey = applicationServerKey.join();
    return present();
  };
}

async function arrive() {
  const permissions = ['geolocation', 'notifications'];
  const visitor = await visit(browser, stack.url, { ...PHONE, at: PARIS, permissions });
  const device = server.newBrowser();
  await visitor.context.addInitScript(standInForPushService, device.subscription);
  await visitor.page.reload();
  await visitor.enter('Ana');
  // Chats offers notifications once there is a reply to wait for.
  const [{ value: token }] = await visitor.context.cookies();
  const elsewhere = await connect(stack.url, token, '');
  await elsewhere.must('chat:send', { to: ben.id, clientId: 'first', text: 'Hello' });
  elsewhere.close();
  await visitor.tab('Me');
  return {
    ...visitor,
    device,
    toggle: visitor.page.getByRole('switch', { name: /Notifications/ }),
    pushKey: () => visitor.page.evaluate(() => localStorage.pushKey),
  };
}

test('notifications are off until turned on, follow a change of key, and end with signing out', async () => {
  const ana = await arrive();
  const offer = ana.button('Turn on notifications');
  await ana.tab('Chats');
  await offer.waitFor();
  expect(await ana.page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([]);
  expect(await ana.pushKey()).toBeUndefined();

  await ana.page.evaluate(() => (localStorage.pushBroken = 'yes'));
  await offer.click();
  await ana.sees('couldn’t reach its push service');
  await ana.page.evaluate(() => delete localStorage.pushBroken);
  await offer.click();
  await offer.waitFor({ state: 'hidden' });
  await ana.tab('Me');
  await ana.sees('On for this device.');
  expect(ana.requests('push:subscribe')).toEqual([ana.device.subscription]);

  const key = await ana.pushKey();
  await ana.page.evaluate(() => (localStorage.pushKey = '1,2,3'));
  await ana.page.reload();
  await waitFor(() => ana.requests('push:subscribe').length === 2);
  expect(await ana.pushKey()).toBe(key);

  await ana.toggle.click();
  await waitFor(() => ana.requests('push:unsubscribe').length === 1);
  expect(await ana.pushKey()).toBeUndefined();
  await ana.toggle.click();
  await waitFor(() => ana.requests('push:subscribe').length === 3);

  await ana.page.evaluate(() => fetch('/api/sessions/current', { method: 'DELETE' }).then(() => undefined));
  await waitFor(async () => (await ana.pushKey()) === undefined);
  expect(ana.errors).toEqual([]);
  await ana.context.close();
});

test('the worker shows one notification for each conversation, and a tap opens it without a reload', async () => {
  const ana = await arrive();
  const devTools = await ana.context.newCDPSession(ana.page);
  let registrationId;
  devTools.on('ServiceWorker.workerRegistrationUpdated', ({ registrations }) => {
    registrationId ??= registrations[0]?.registrationId;
  });
  await devTools.send('ServiceWorker.enable');
  await ana.toggle.click();
  await ana.sees('On for this device.');
  const worker = await waitFor(() => (registrationId && ana.context.serviceWorkers()[0]) ?? false);

  // Delivery answers before the worker has run, and the order of pushes matters here.
  await worker.evaluate(() => {
    const show = self.registration.showNotification.bind(self.registration);
    self.shownCount = 0;
    self.registration.showNotification = (...given) => show(...given).then(() => self.shownCount++);
  });
  let pushCount = 0;
  async function push(payload) {
    const data = typeof payload === 'string' ? payload : JSON.stringify(payload);
    await devTools.send('ServiceWorker.deliverPushMessage', { origin: stack.url, registrationId, data });
    pushCount++;
    await waitFor(async () => (await worker.evaluate(() => self.shownCount)) === pushCount);
  }
  const shows = (expected) =>
    waitFor(async () => {
      const shown = await worker.evaluate(() =>
        self.registration
          .getNotifications()
          .then((all) => all.map(({ tag, title, body }) => [tag, `${title}|${body}`])),
      );
      expect(Object.fromEntries(shown)).toEqual(expected);
      expect(shown).toHaveLength(Object.keys(expected).length);
    });

  const fromBen = { kind: 'message', from: ben.id, name: 'Ben', text: 'First', photo: false };
  const chat = `/chats/${ben.id}`;
  await push(fromBen);
  await push({ ...fromBen, text: '<b>{{ 1 + 1 }}</b>', photo: true });
  await push({ kind: 'requests' });
  await push('not JSON');
  const requests = { '/chats/requests': 'New message requests|Someone would like to chat.' };
  await shows({ [chat]: 'Ben|📷 <b>{{ 1 + 1 }}</b>', ...requests, '/chats': 'Something new in Proximity|' });

  await ana.tab('Chats');
  await shows({ [chat]: 'Ben|📷 <b>{{ 1 + 1 }}</b>', ...requests });

  await ana.page.evaluate(() => (window.sameDocument = true));
  await worker.evaluate(
    (tag) =>
      self.registration
        .getNotifications({ tag })
        .then(([notification]) => self.dispatchEvent(new NotificationEvent('notificationclick', { notification }))),
    chat,
  );
  await ana.page.waitForURL(`**${chat}`);
  expect(await ana.page.evaluate(() => window.sameDocument)).toBe(true);
  await shows(requests);
  await ana.context.close();
});

test('the offer stays away once turned down', async () => {
  const ana = await arrive();
  await ana.tab('Chats');
  await ana.button('No thanks').click();
  await ana.page.reload();
  await ana.page.locator('px-notification-offer').waitFor({ state: 'attached' });
  expect(await ana.button('Turn on notifications').count()).toBe(0);
  await ana.context.close();
});

test.each([
  ['Blocked by your browser', () => Object.defineProperty(Notification, 'permission', { value: 'denied' })],
  ['only over HTTPS', () => Object.defineProperty(window, 'isSecureContext', { value: false })],
  ['Add to Home Screen', () => ((navigator.standalone = false), delete window.PushManager)],
])('where they cannot work, the switch says "%s"', async (reason, obstruct) => {
  const ana = await arrive();
  await ana.context.addInitScript(obstruct);
  await ana.page.reload();
  await ana.toggle.getByText(reason).waitFor();
  expect(await ana.toggle.isDisabled()).toBe(true);
  await ana.context.close();
});

test('the app’s manifest is valid, and its icons are there', async () => {
  const { page, context } = await visit(browser, stack.url, {});
  const { errors, data } = await (await context.newCDPSession(page)).send('Page.getAppManifest');
  expect(errors).toEqual([]);
  const { icons, display } = JSON.parse(data);
  expect(display).toBe('standalone');
  for (const { src } of icons) expect((await fetch(stack.url + src)).headers.get('content-type')).toBe('image/png');
  await context.close();
});
