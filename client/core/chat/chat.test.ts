import { commonRefusals, refusals } from '../../../protocol/errors.ts';
import { Device } from '../device.ts';
import { Store } from '../store.ts';
import { settle } from '../testing/rig.ts';
import { Chat } from './chat.ts';
import { WINDOW } from './thread.ts';

const { refused } = refusals({ refused: ['forbidden', 'No.'] });

/** A connection to a server that holds one conversation, with Ann. A test answers each `chat:send` by hand. */
class Server extends Store<{ status: string }> {
  messages = [];
  calls = [];
  sends = [];
  private handlers = new Map();

  on = (name, listener) => this.handlers.set(name, listener);
  push = (name, body = {}) => this.handlers.get(name)(body);
  become = (status) => this.set({ status });
  called = (event) => this.calls.filter(([name]) => name === event).map(([, input]) => input);

  store(fields = {}) {
    const seq = this.messages.length + 1;
    this.messages.push({ seq, from: 'ann', to: 'me', clientId: `c${seq}`, text: `${seq}`, at: seq, ...fields });
    return this.messages.at(-1);
  }

  async acknowledge() {
    const { input, resolve } = this.sends.shift();
    resolve({ message: this.store({ ...input, from: 'me' }) });
    await settle();
  }

  async request(name, input) {
    this.calls.push([name, input]);
    if (name === 'chat:send') return new Promise((resolve, reject) => this.sends.push({ input, resolve, reject }));
    const { after, before = Infinity, limit = 50 } = input;
    const range = this.messages.filter(({ seq }) => seq > (after ?? 0) && seq < before);
    const marks = { read: 0, cleared: 0, theirDelivered: 0, theirRead: 0 };
    const conversation = { with: 'ann', status: 'accepted', last: this.messages.at(-1), ...marks };
    const messages = after === undefined ? range.slice(-limit) : range.slice(0, limit);
    return { conversation, conversations: [conversation], requests: 0, messages };
  }
}

/** Pass `records` again to reload. */
async function page({ records = new Map(), user = 'me', status = 'online', visible = true, upload } = {}) {
  const server = new Server({ status });
  const storage = { read: () => undefined, write: () => undefined };
  const platform = { deviceStorage: storage, isVisible: () => visible, onVisibilityChange() {}, onStorageChange() {} };
  let fromOtherTab;
  const shelf = {
    load: async () => [...records.values()].reverse(),
    write: (key, value) => (value ? records.set(key, value) : records.delete(key)),
    onChange: (listener) => (fromOtherTab = listener),
  };
  const photos = { prepare: async (file) => file, upload };
  const chat = new Chat({ channel: server, platform, shelf, photos }, new Device(platform));
  chat.start(user);
  await settle();
  return { server, chat, records, fromOtherTab, inFlight: () => server.sends.map(({ input }) => input.text) };
}

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

describe('the outbox', () => {
  test('keeps one message in flight for each conversation, and retries it under the same id', async () => {
    const { server, chat, records, inFlight } = await page();
    for (const text of ['a', 'b']) chat.send('ann', { text });
    await settle();
    const lost = server.sends.shift();
    lost.reject(commonRefusals.no_answer());
    await settle(400);
    expect(server.sends.map(({ input }) => input)).toEqual([lost.input]);
    chat.send('bob', { text: 'c' });
    await settle();
    expect(inFlight()).toEqual(['a', 'c']);
    await server.acknowledge();
    expect(inFlight()).toEqual(['c', 'b']);
    expect([...records.values()].map(({ text }) => text)).toEqual(['b', 'c']);
  });

  test('sends in order after a reload, and never as another user', async () => {
    const { chat, records } = await page({ status: 'offline' });
    for (const text of ['a', 'b']) chat.send('ann', { text });
    const stranger = await page({ records: new Map(records), user: 'other' });
    expect([stranger.inFlight(), stranger.records.size]).toEqual([[], 0]);
    const { server } = await page({ records });
    await server.acknowledge();
    await server.acknowledge();
    expect([server.messages.map(({ text }) => text), records.size]).toEqual([['a', 'b'], 0]);
  });

  test('keeps a refused message for the user to retry, and lets the next pass', async () => {
    const { server, chat, inFlight } = await page();
    for (const text of ['a', 'b']) chat.send('ann', { text });
    await settle();
    server.sends.shift().reject(refused());
    await settle(10_000);
    await server.acknowledge();
    expect(chat.outbox.state.unsent).toMatchObject([{ text: 'a', failure: { reason: 'refused' } }]);
    expect(inFlight()).toEqual([]);
    chat.outbox.retry(chat.outbox.state.unsent[0].clientId);
    await settle();
    expect(inFlight()).toEqual(['a']);
  });

  test('an echo that comes before the answer shows the message once', async () => {
    const { server, chat } = await page();
    const thread = chat.open('ann');
    chat.send('ann', { text: 'a' });
    await settle();
    const { input, resolve } = server.sends.shift();
    const message = server.store({ ...input, from: 'me' });
    server.push('chat:message', message);
    expect(chat.outbox.state.unsent).toEqual([]);
    resolve({ message });
    await settle();
    expect(thread.state.messages).toEqual([message]);
  });

  test('cancelling an upload frees the message behind it', async () => {
    const upload = (_, __, signal) => new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
    const { chat, inFlight } = await page({ upload });
    chat.send('ann', { text: 'photo', photo: new Blob() });
    chat.send('ann', { text: 'b' });
    await settle();
    expect(inFlight()).toEqual([]);
    chat.outbox.remove(chat.outbox.state.unsent[0].clientId);
    await settle();
    expect(inFlight()).toEqual(['b']);
  });

  test("a hidden tab shows another tab's message, and leaves the sending to it", async () => {
    const { chat, fromOtherTab, inFlight } = await page({ visible: false });
    fromOtherTab('x', { clientId: 'x', from: 'me', to: 'ann', text: 'a', at: 1 });
    await settle();
    expect([chat.outbox.state.unsent.length, inFlight()]).toEqual([1, []]);
  });
});

describe('catching up', () => {
  async function reading() {
    const { server, chat } = await page();
    server.store();
    const thread = chat.open('ann');
    await settle();
    thread.following = true;
    return { server, chat, thread, texts: () => thread.state.messages.map(({ text }) => text) };
  }

  test('a hole in seq is filled, and a repeat changes nothing', async () => {
    const { server, texts } = await reading();
    const missed = server.store();
    server.push('chat:message', server.store());
    await settle();
    expect(texts()).toEqual(['1', '2', '3']);
    server.push('chat:message', missed);
    expect(texts()).toEqual(['1', '2', '3']);
  });

  test.each([
    ['resync', (server) => server.push('resync')],
    ['a reconnect', (server) => ['offline', 'online'].forEach(server.become)],
  ])('%s brings missed messages and deletions', async (_, recover) => {
    const { server, texts } = await reading();
    server.messages[0] = { ...server.messages[0], text: '', deleted: true };
    server.store();
    recover(server);
    await settle();
    expect(texts()).toEqual(['', '2']);
  });

  test('5,000 messages leave a window of them, and cost one mark', async () => {
    const { server, texts } = await reading();
    for (let count = 0; count < 5000; count++) server.push('chat:message', server.store());
    await settle(1000);
    expect([texts().length, texts().at(-1)]).toEqual([WINDOW, '5001']);
    expect(server.called('chat:mark')).toEqual([{ with: 'ann', seq: 5001, as: 'seen' }]);
  });

  test('a long gap is jumped, not paged through', async () => {
    const { server, texts } = await reading();
    for (let count = 0; count < 5000; count++) server.store();
    server.push('resync');
    await settle();
    expect(texts().at(-1)).toBe('5001');
    expect(server.called('chat:history').length).toBeLessThan(5);
  });

  test('500 requests cost a handful of calls', async () => {
    const { server, chat } = await page();
    server.calls = [];
    for (let requests = 1; requests <= 500; requests++) {
      server.push('chat:request', { with: `p${requests}`, requests });
      server.push('chat:message', { seq: 1, from: `p${requests}`, to: 'me', text: 'Hi' });
      await settle(20);
    }
    expect(chat.state).toMatchObject({ requests: 500, unread: 0 });
    expect(server.calls.length).toBeLessThanOrEqual(10);
  });
});
