import { startStack, waitFor } from './testing/index.ts';
import { enter } from './testing/person.ts';
import { startPushServer } from './testing/push-server.ts';

let stack, server;
const people = [];

beforeAll(async () => {
  server = await startPushServer();
  stack = await startStack({
    instances: 1,
    env: { PROXIMITY_PUSH_ORIGINS: server.origin, PROXIMITY_LOG_LEVEL: 'debug' },
  });
});

afterAll(async () => {
  for (const person of people) person.close();
  await Promise.all([stack?.stop(), server.stop()]);
});

test('a message is pushed unless a visible page confirms it or its conversation is muted', async () => {
  const ana = await enter(stack.url, 'Ana');
  people.push(ana);
  const send = async (from, to, text) => (await from.must('chat:send', { to: to.id, clientId: text, text })).message;

  async function recipient({ friend = true } = {}) {
    const person = await enter(stack.url);
    people.push(person);
    if (friend) {
      await send(person, ana, 'Hello');
      await ana.must('chat:accept', { with: person.id });
    }
    const browser = server.newBrowser();
    await person.must('push:subscribe', browser.subscription);
    return { ...person, browser };
  }
  const [seen, read, muted, locked, away] = await Promise.all(Array.from({ length: 5 }, () => recipient()));
  const stranger = await recipient({ friend: false });
  await muted.must('chat:mute', { with: ana.id, muted: true });
  away.close();

  const startedAt = Date.now();
  await send(ana, muted, 'Lunch at noon?');
  for (const [person, as] of [
    [seen, 'seen'],
    [read, 'read'],
    [locked, 'delivered'],
  ]) {
    const { seq } = await send(ana, person, 'Lunch at noon?');
    await person.must('chat:mark', { with: ana.id, seq, as });
  }
  await send(ana, stranger, 'Lunch at noon?');
  await send(ana, away, 'Lunch at noon?');

  await waitFor(() => locked.browser.posts.length > 0);
  expect(Date.now() - startedAt).toBeGreaterThan(4900);
  await waitFor(() => away.browser.posts.length > 0 && stranger.browser.posts.length > 0);
  const payloads = ({ browser }) => browser.posts.map(({ payload }) => payload);
  const pushed = [{ kind: 'message', from: ana.id, name: 'Ana', text: 'Lunch at noon?', photo: false }];
  expect([locked, away, stranger].map(payloads)).toEqual([pushed, pushed, [{ kind: 'requests' }]]);
  // Theirs were sent first, so they would have come by now.
  expect([seen, read, muted].map(payloads)).toEqual([[], [], []]);

  const { endpoint, keys } = locked.browser.subscription;
  for (const secret of ['Lunch', new URL(endpoint).pathname, keys.auth]) expect(stack.logs()).not.toContain(secret);
});
