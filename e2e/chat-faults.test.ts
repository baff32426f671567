import { startStack, waitFor } from './testing/index.ts';
import { enter } from './testing/person.ts';

let stack;
beforeAll(async () => (stack = await startStack()));
afterAll(() => stack.stop());

test('no acknowledged message is lost, doubled or reordered when chat, the switch or the store is killed', async () => {
  const people = await Promise.all(Array.from({ length: 8 }, () => enter(stack.url)));
  const partnerOf = (index) => people[index ^ 1];
  const send = (index, number) =>
    waitFor(() =>
      people[index].must('chat:send', { to: partnerOf(index).id, clientId: `${number}`, text: `${number}` }),
    );
  for (const index of people.keys()) await send(index, 0);

  let sending = true;
  const acknowledged = people.map(() => []);
  const senders = people.map(async (_, index) => {
    for (let number = 1; sending; number++) acknowledged[index].push((await send(index, number)).message);
  });
  for (const role of ['chat', 'switch', 'store-redis']) {
    const before = acknowledged.map((messages) => messages.length);
    process.kill(stack.pids(role)[0], 'SIGKILL');
    await waitFor(() => acknowledged.every((messages, index) => messages.length > before[index] + 20), 30_000);
  }
  sending = false;
  await Promise.all(senders);

  for (const [index, person] of people.entries()) {
    const stored = [];
    for (let page; page?.length !== 0; stored.push(...page)) {
      ({ messages: page } = await person.must('chat:history', { with: partnerOf(index).id, after: stored.length }));
    }
    expect(stored.map(({ seq }) => seq)).toEqual(stored.map((_, position) => position + 1));
    expect(stored.filter(({ from }) => from === person.id).slice(1)).toEqual(acknowledged[index]);
    // A retry announces its message again, so only a push that died in the switch is missing, and a resync says so.
    const heard = new Set(person.received('chat:message').map(({ seq }) => seq));
    expect(heard.size === stored.length || person.received('resync').length > 0).toBe(true);
    person.close();
  }
});
