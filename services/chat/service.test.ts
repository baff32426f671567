import { REDIS_KINDS } from '../../e2e/testing/redis-server.ts';
import { startSystem } from '../../e2e/testing/system.ts';
import { waitFor } from '../../e2e/testing/wait-for.ts';
import { credentialOf } from '../../runtime/token.ts';
import { setUpSession } from '../session/service.ts';
import { setUpChat } from './service.ts';

const range = (from, to) => Array.from({ length: to - from + 1 }, (_, index) => from + index);
const seqs = (messages) => messages.map(({ seq }) => seq);

describe.each(REDIS_KINDS)('on a %s', (redis) => {
  let system, ann, bo;
  let clientIds = 0;

  beforeAll(async () => (system = await startSystem({ redis, services: { session: setUpSession, chat: setUpChat } })));
  beforeEach(async () => ([ann, bo] = [await system.enter('Ann'), await system.enter('Bo')]));
  afterEach(() => system.closePeople());
  afterAll(() => system.stop());

  const send = (from, to, text = 'Hi', more = {}) =>
    from.call('chat:send', { to: to.id, clientId: `c${clientIds++}`, text, ...more });
  const reasonOf = async (reply) => (await reply).error?.reason;
  const history = async (me, them, more) => (await me.must('chat:history', { with: them.id, ...more })).messages;
  const viewOf = async (me, them) => (await me.must('chat:conversation', { with: them.id })).conversation;
  const listed = async (me, folder) => (await me.must('chat:inbox', { folder })).conversations.map((each) => each.with);
  const stampOf = async (person) => (await system.bus.request('session:check', credentialOf(person.token))).stamp;
  const befriend = async () => {
    await send(ann, bo);
    await bo.must('chat:accept', { with: ann.id });
  };

  test('a message reaches every device of both people, exactly as it was sent', async () => {
    const devices = [ann, bo, await system.secondDevice(ann), await system.secondDevice(bo)];
    const text = ` {{1+1}} <b>\n\t"\\ مرحبا \ud800 \0 ${'😀'.repeat(3900)} `;
    const { message } = await send(ann, bo, text, { clientId: '","text":\n' });
    expect(message).toEqual({ seq: 1, from: ann.id, to: bo.id, clientId: '","text":\n', text, at: expect.any(Number) });
    await waitFor(() => devices.forEach((device) => expect(device.received('chat:message')).toEqual([message])));
    expect(await history(bo, ann)).toEqual([message]);
  });

  test('bad messages are refused, and nothing is stored', async () => {
    expect(await reasonOf(send(ann, bo, 'x'.repeat(4001)))).toBe('too_long');
    expect(await reasonOf(send(ann, bo, ' \n'))).toBe('bad_input');
    expect(await reasonOf(send(ann, bo, 'Hi', { replyTo: 1 }))).toBe('no_such_message');
    expect(await reasonOf(send(ann, ann))).toBe('yourself');
    expect(await reasonOf(send(ann, { id: 'nobody' }))).toBe('no_such_person');
    expect(await reasonOf(send(ann, { id: '{a}:b' }))).toBe('bad_input');
    expect(await system.store.client.keys(`chat:*${ann.id}*`)).toEqual([]);
  });

  test('a client id that comes again, from any device and at any moment, gives the first result', async () => {
    const phone = await system.secondDevice(ann);
    const replies = await Promise.all(
      [ann, phone, ann].map((from, index) => send(from, bo, `Try ${index}`, { clientId: 'same' })),
    );
    expect(replies).toEqual([replies[0], replies[0], replies[0]]);
    expect((await send(bo, ann, 'Mine', { clientId: 'same' })).message.seq).toBe(2);
    expect(seqs(await history(ann, bo))).toEqual([1, 2]);
  });

  test('messages sent without waiting keep their order, both see one numbering, and history pages', async () => {
    await befriend();
    const burst = (from, to) => Promise.all(range(1, 150).map((number) => send(from, to, String(number))));
    const [hers, his] = (await Promise.all([burst(ann, bo), burst(bo, ann)])).map((all) =>
      all.map(({ message }) => message.seq),
    );
    for (const own of [hers, his]) expect(own).toEqual(own.toSorted((a, b) => a - b));
    await waitFor(() => expect(seqs(bo.received('chat:message'))).toEqual(range(1, 301)));

    expect(seqs(await history(bo, ann))).toEqual(range(252, 301));
    expect(seqs(await history(bo, ann, { after: 0, limit: 200 }))).toEqual(range(1, 200));
    expect(seqs(await history(bo, ann, { after: 299 }))).toEqual([300, 301]);
    expect(seqs(await history(bo, ann, { before: 10, limit: 3 }))).toEqual([7, 8, 9]);
    expect(seqs(await history(bo, ann, { after: 4, before: 7 }))).toEqual([5, 6]);
    expect([await history(bo, ann, { before: 1 }), await history(bo, ann, { after: 999 })]).toEqual([[], []]);
  });

  test('a stranger gets three texts however fast they send, and a reply accepts', async () => {
    const replies = await Promise.all(range(1, 10).map(() => send(ann, bo)));
    expect(replies.map(({ ok }) => ok)).toEqual(range(1, 10).map((number) => number <= 3));
    expect(await reasonOf(ann.call('chat:accept', { with: bo.id }))).toBe('no_such_request');
    expect([await listed(bo, 'requests'), await listed(bo, 'chats')]).toEqual([[ann.id], []]);
    expect(await viewOf(ann, bo)).toMatchObject({ status: 'sent', textsLeft: 0, person: { name: 'Bo' } });
    expect(bo.pushes[0]).toEqual({ name: 'chat:request', body: { with: ann.id, requests: 1 } });

    await send(bo, ann);
    expect([await listed(bo, 'requests'), await listed(bo, 'chats')]).toEqual([[], [ann.id]]);
    expect((await send(ann, bo)).message.seq).toBe(5);
  });

  test('a burst to someone who cannot be written to costs one attempt or two for each message', async () => {
    await bo.must('chat:pause', { paused: true });
    await system.store.client.config('RESETSTAT');
    const replies = await Promise.all(range(1, 100).map(() => send(ann, bo)));
    expect(replies.filter(({ error }) => error.reason === 'requests_paused')).toHaveLength(100);
    expect(Number(/hmget:calls=(\d+)/.exec(await system.store.client.info('commandstats'))[1])).toBeLessThan(400);
  });

  test('no photo comes before consent', async () => {
    expect(await reasonOf(send(ann, bo, '', { mediaId: 'photo' }))).toBe('awaiting_consent');
  });

  test('declining, deleting and unblocking never give three more, and the stranger cannot tell', async () => {
    await send(ann, bo);
    const before = await viewOf(ann, bo);
    await bo.must('chat:mark', { with: ann.id, seq: 1, as: 'read' });
    await bo.must('chat:typing', { with: ann.id });
    await bo.must('chat:clear', { with: ann.id });
    expect(await viewOf(ann, bo)).toEqual(before);

    await Promise.all([send(ann, bo), send(ann, bo)]);
    expect([await listed(bo, 'requests'), await history(bo, ann)]).toEqual([[], []]);
    expect(seqs(bo.received('chat:message'))).toEqual([1]);
    expect(new Set(ann.pushes.map(({ name }) => name))).toEqual(new Set(['chat:message']));

    await ann.must('chat:delete', { with: bo.id, seq: 1 });
    await ann.must('chat:clear', { with: bo.id });
    for (const name of ['user:block', 'user:unblock']) await ann.must(name, { id: bo.id });
    expect(await reasonOf(send(ann, bo))).toBe('awaiting_consent');
  });

  test('requests stay in their folder, page without loss, can be paused, and go all at once', async () => {
    await befriend();
    const strangers = await Promise.all(range(1, 70).map(() => system.enter()));
    await Promise.all(strangers.map((stranger) => send(stranger, bo)));
    expect(await bo.must('chat:inbox')).toMatchObject({ conversations: [{ with: ann.id }], requests: 70 });
    const paged = [];
    let cursor;
    do {
      const page = await bo.must('chat:inbox', { folder: 'requests', cursor });
      paged.push(...page.conversations.map((each) => each.with));
      ({ cursor } = page);
    } while (cursor);
    expect(paged.sort()).toEqual(strangers.map(({ id }) => id).sort());

    await bo.must('chat:pause', { paused: true });
    expect(await reasonOf(send(await system.enter(), bo))).toBe('requests_paused');
    expect((await send(ann, bo)).ok).toBe(true);
    expect(await bo.must('chat:declineAll')).toEqual({ ok: true, left: 0 });
    expect(await bo.must('chat:inbox')).toMatchObject({ conversations: [{ with: ann.id }], requests: 0, paused: true });
  });

  test('marks only move forward, and give the unread count', async () => {
    await befriend();
    await Promise.all([send(ann, bo), send(ann, bo)]);
    expect(await viewOf(bo, ann)).toMatchObject({ unread: 3, last: { seq: 3 } });
    for (const [seq, as] of [
      [99, 'delivered'],
      [2, 'read'],
      [1, 'read'],
    ])
      await bo.must('chat:mark', { with: ann.id, seq, as });
    await bo.must('chat:typing', { with: ann.id });
    expect(await viewOf(bo, ann)).toMatchObject({ unread: 1, read: 2 });
    expect(await viewOf(ann, bo)).toMatchObject({ unread: 0, theirDelivered: 3, theirRead: 2 });
    expect(ann.received('chat:marked').at(-1)).toEqual({ with: bo.id, by: bo.id, delivered: 3, read: 2 });
    expect(ann.received('chat:typing')).toEqual([{ with: bo.id }]);
  });

  test('only its sender deletes a message, which keeps its place and is not stored again', async () => {
    await befriend();
    await send(ann, bo, 'Oops', { clientId: 'oops', replyTo: 1 });
    expect(await reasonOf(bo.call('chat:delete', { with: ann.id, seq: 2 }))).toBe('not_your_message');
    expect(await reasonOf(ann.call('chat:delete', { with: bo.id, seq: 3 }))).toBe('no_such_message');
    await ann.must('chat:delete', { with: bo.id, seq: 2 });
    await send(ann, bo, 'Oops', { clientId: 'oops' });
    expect((await history(bo, ann)).slice(1)).toMatchObject([{ seq: 2, text: '', deleted: true }]);
    expect(bo.received('chat:deleted')).toEqual([{ with: ann.id, seq: 2 }]);
  });

  test('a deleted conversation stays for the other, and comes back with the next message alone', async () => {
    await befriend();
    await send(ann, bo);
    await bo.must('chat:clear', { with: ann.id });
    expect([await listed(bo), await listed(ann)]).toEqual([[], [bo.id]]);
    await send(ann, bo);
    expect([await listed(bo), seqs(await history(bo, ann)), seqs(await history(ann, bo))]).toEqual([
      [ann.id],
      [3],
      [1, 2, 3],
    ]);
  });

  test('a block works both ways, an older unblock loses to it, and undoing it restores the conversation', async () => {
    await befriend();
    const issuedAt = system.bus.clock.nextVersion();
    await bo.must('user:block', { id: ann.id });
    await system.bus.request('user:unblock', { id: ann.id }, { caller: await stampOf(bo), issuedAt });
    await ann.must('user:unblock', { id: bo.id });
    expect([await reasonOf(send(ann, bo)), await reasonOf(send(bo, ann))]).toEqual(['no_such_person', 'you_blocked']);
    expect([await listed(ann), await listed(bo)]).toEqual([[], []]);
    expect([(await bo.must('user:blocked')).people, (await ann.must('user:blocked')).people]).toEqual([
      [{ id: ann.id, name: 'Ann' }],
      [],
    ]);

    await bo.must('user:unblock', { id: ann.id });
    expect([await listed(ann), await listed(bo)]).toEqual([[bo.id], [ann.id]]);
    expect((await send(ann, bo)).message.seq).toBe(2);
  });

  test("an export holds every message once, and erasing leaves only the other's own", async () => {
    const [cy, di] = [await system.enter(), await system.enter()];
    await befriend();
    await Promise.all(
      range(2, 700).map((number) => send(ann, bo, `secret ${number}`, { clientId: `secret"${number}` })),
    );
    await Promise.all([send(bo, ann, 'His own'), send(ann, cy, 'secret'), di.must('user:block', { id: ann.id })]);

    const [caller, files] = [await stampOf(ann), []];
    let cursor;
    do {
      const page = await system.bus.request('chat:export', { cursor }, { caller });
      files.push(...page.files);
      ({ cursor } = page);
    } while (cursor);
    expect(seqs(files.filter(({ json }) => json.with === bo.id).flatMap(({ json }) => json.messages))).toEqual(
      range(1, 701),
    );
    expect(JSON.stringify(files)).not.toContain(di.id);

    const erase = ({ id }) =>
      waitFor(async () => (await system.bus.request('chat:erase', { user: id, space: 'open' })).done);
    await erase(ann);
    const { client } = system.store;
    const keys = await client.keys(`chat:*${ann.id}*`);
    expect(keys).toHaveLength(1);
    expect(JSON.stringify(await client.hgetall(keys[0]))).not.toContain('secret');
    expect(await history(bo, ann, { limit: 2 })).toMatchObject([{ deleted: true }, { text: 'His own' }]);
    expect([await reasonOf(send(bo, ann)), (await cy.must('chat:inbox')).requests]).toEqual(['no_such_person', 0]);
    await erase(bo);
    expect(await client.keys(`chat:*${bo.id}*`)).toEqual([]);
  });

  test('reading costs the store the same however long the conversation and the inbox are', async () => {
    const commandsFor = async (read) => {
      await system.store.client.config('RESETSTAT');
      await read();
      const statistics = await system.store.client.info('commandstats');
      return [...statistics.matchAll(/cmdstat_(hmget|zrevrangebyscore):calls=(\d+)/g)]
        .map((match) => match.slice(1))
        .sort();
    };
    const grow = async () => {
      const others = await Promise.all(range(1, 35).map(() => system.enter()));
      await Promise.all([...others, ...Array(100).fill(bo)].map((other) => send(ann, other)));
      return commandsFor(() => Promise.all([history(ann, bo), listed(ann)]));
    };
    await befriend();
    const first = await grow();
    expect(first).toHaveLength(2);
    expect(await grow()).toEqual(first);
  });
});
