import { IN_FLIGHT_PER_SERVICE, Outbox, WAITING_PER_SERVICE } from './outbox.ts';

test('a push service that hangs fills only its own queue, in which a later job replaces one with its key', async () => {
  const outbox = new Outbox();
  const ran = [];
  let release;
  const hung = new Promise((resolve) => (release = resolve));
  const add = (service, key, name = key) => outbox.add(service, key, () => (ran.push(name), hung));
  const room = IN_FLIGHT_PER_SERVICE + WAITING_PER_SERVICE;

  for (let index = 0; index < room; index++) expect(add('slow', `job ${index}`)).toBe(true);
  expect(ran).toHaveLength(IN_FLIGHT_PER_SERVICE);
  expect(add('slow', 'one too many')).toBe(false);
  expect(add('slow', 'job 100', 'replacement')).toBe(true);
  expect(add('quick', 'elsewhere')).toBe(true);
  expect(ran.at(-1)).toBe('elsewhere');

  release();
  await outbox.drained();
  expect(ran).toHaveLength(room + 1);
  expect(ran).toContain('replacement');
  expect(ran).not.toContain('job 100');
});
