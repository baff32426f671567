import { commonRefusals } from '../../protocol/errors.ts';
import type { Stamp } from '../../protocol/stamp.ts';
import { sessionRefusals, SESSIONS_TOPIC, type User } from '../../protocol/subjects/session.ts';
import type { RoleContext } from '../../runtime/role.ts';
import { hashToken, newId, newToken } from '../../runtime/token.ts';
import { Users } from './users.ts';

function userOf({ user, card, guest, space }: Stamp): User {
  return { id: user, ...card, guest, space };
}

export async function setUpSession({ bus, connect }: RoleContext): Promise<void> {
  const users = new Users(await connect('store'));

  bus.serve('guest:create', async ({ name, invite }) => {
    if (invite) throw sessionRefusals.bad_invite();
    const user = newId();
    const token = newToken(user);
    return { token, user: userOf(await users.create({ user, tokenHash: hashToken(token) }, { name })) };
  });

  bus.serve('guest:simulate', async ({ number, name }) => ({
    stamp: await users.create({ user: `simulated-${number}`, tokenHash: '' }, { name, simulated: true }),
  }));

  bus.serve('session:check', async (credential) => {
    const stamp = await users.check(credential, Math.floor(bus.clock.nowMs()));
    if (!stamp) throw commonRefusals.no_session();
    return { stamp };
  });

  bus.serve('user:cards', async (input) => ({ cards: await users.cards(input.users) }));

  bus.serve('me:get', (_, { caller }) => ({ user: userOf(caller) }));

  bus.serve('session:end', async (_, { caller }) => {
    await users.endSession(caller);
    bus.notify([SESSIONS_TOPIC], 'session:changed', { user: caller.user });
    return {};
  });
}
