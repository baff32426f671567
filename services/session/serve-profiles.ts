import { LOAD_TEST_SPACE } from '../../protocol/stamp.ts';
import { chatRefusals } from '../../protocol/subjects/chat.ts';
import { KeyedQueue } from '../../runtime/keyed-queue.ts';
import type { Parts } from './parts.ts';

const SIMULATED = {
  work: 'Part of the demo',
  bio: 'I am simulated, not a real person. This server is in demo mode, so that there is someone to try things with.',
};

const dateOf = (epochMs: number | undefined): Date | undefined => (epochMs ? new Date(epochMs) : undefined);

export function serveProfiles({ bus, log, users, sessions, loadTesters }: Parts): void {
  // Of two changes of photo at once, each would delete the other's.
  const updates = new KeyedQueue();

  bus.serve('me:get', async (_, { caller }) => ({ user: await users.own(caller.user) }));

  bus.serve('me:update', ({ name, photo, ...about }, { caller }) =>
    updates.run(caller.user, async () => {
      const avatar = photo && (await bus.request('media:avatar', { id: photo }, { caller })).url;
      await users.update(caller.user, { name, avatar }, about);
      sessions.announce(caller.user);
      if (avatar !== undefined) {
        await bus
          .request('media:keepAvatar', { url: avatar ?? undefined }, { caller })
          .catch((err: unknown) => log.warn({ err }, 'An old avatar stays until the next change of photo'));
      }
      return { user: await users.own(caller.user) };
    }),
  );

  bus.serve('profile:get', async ({ id }, { caller }) => {
    if (id !== caller.user) await bus.request('chat:relation', { with: id }, { caller });
    const profile = await users.profile(id, caller.space);
    // The same refusal as for a block, which it must not give away.
    if (!profile) throw chatRefusals.no_such_person();
    return { profile };
  });

  bus.serve('user:cards', async (input) => ({ cards: await users.cards(input.users, input.space) }));

  bus.serve('guest:simulate', async ({ number, name }) => {
    const stamp = await users.create({ user: `simulated-${number}`, tokenHash: '' }, { name, simulated: true });
    await users.update(stamp.user, {}, SIMULATED);
    return { stamp };
  });

  bus.serve('me:export', async (_, { caller }) => {
    const profile = { ...(await users.own(caller.user)), createdAt: dateOf(await users.createdAt(caller.user)) };
    const devices = (await sessions.list(caller)).map(({ label, createdAt, usedAt }) => ({
      label,
      createdAt: dateOf(createdAt),
      usedAt: dateOf(usedAt),
    }));
    return {
      files: [
        { path: 'profile.json', json: profile },
        { path: 'devices.json', json: devices },
      ],
    };
  });

  bus.serve('me:delete', async (_, { caller }) => {
    await sessions.deleteUser(caller);
    if (caller.space === LOAD_TEST_SPACE) await loadTesters.forget(caller.user);
    return {};
  });
}
