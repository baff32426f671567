import type { Reply } from '../../protocol/catalog.ts';
import type { Stamp } from '../../protocol/stamp.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import type { Log } from '../../runtime/log.ts';
import type { LoadTesters } from './load-testers.ts';
import type { Sessions } from './sessions.ts';
import type { Users } from './users.ts';

/** What the handlers share. */
export interface Parts {
  bus: Bus;
  log: Log;
  users: Users;
  sessions: Sessions;
  loadTesters: LoadTesters;
}

/** The reply to any kind of sign-in. The session that it replaces ends only now that the new one is sure. */
export async function signedIn(
  { users, sessions }: Parts,
  user: string,
  token: string,
  replaced: Stamp | undefined,
): Promise<Reply<'session:create'>> {
  const reply = { token, user: await users.own(user) };
  if (replaced) await sessions.end(replaced, replaced.session);
  return reply;
}
