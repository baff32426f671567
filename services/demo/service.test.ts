import { startSystem } from '../../e2e/testing/system.ts';
import { waitFor } from '../../e2e/testing/wait-for.ts';
import { setUpChat } from '../chat/service.ts';
import { setUpLocation } from '../location/service.ts';
import { setUpSession } from '../session/service.ts';
import { setUpDemo } from './service.ts';

let system;
beforeAll(async () => {
  system = await startSystem({ services: { session: setUpSession, location: setUpLocation, chat: setUpChat } });
  await system.add('demo', setUpDemo);
});
afterAll(() => system.stop());

test('a crowd that is marked as simulated gathers wherever the user stands, moves, and follows', async () => {
  const ann = await system.enter();
  const others = () => [...ann.nearby.values()].filter(({ id }) => id !== ann.id);
  await ann.appear('ezjmgt', 10_000);
  await waitFor(() => others().length === 24);
  expect(others().every(({ simulated }) => simulated)).toBe(true);

  const before = others();
  await waitFor(() => before.some((walker) => ann.sees(walker) !== walker.cell));
  await ann.must('location:set', { cell: 'rzzzzz', auto: true });
  await waitFor(() => ann.sees(ann) === 'rzzzzz' && others().length === 24);
});

test('a simulated person accepts a request, types and replies', async () => {
  const ann = await system.enter();
  await ann.appear('ezjmgt', 10_000);
  const walker = await waitFor(() => [...ann.nearby.values()].find(({ simulated }) => simulated) ?? false);
  await ann.must('chat:send', { to: walker.id, clientId: 'one', text: 'Hello?' });
  await waitFor(() => ann.received('chat:message').some(({ from }) => from === walker.id));
  expect(ann.received('chat:typing')).toEqual([{ with: walker.id }]);
  expect((await ann.must('chat:conversation', { with: walker.id })).conversation.status).toBe('accepted');
});
