import { RateLimiter } from '../../runtime/rate-limiter.ts';
import type { RoleContext } from '../../runtime/role.ts';
import { Accounts } from './accounts.ts';
import { Erasures } from './erasures.ts';
import { Guesses } from './guesses.ts';
import { Handles } from './handles.ts';
import { LoadTesters } from './load-testers.ts';
import { PURGE_KEY, purgeFiles } from './purge.ts';
import { serveAccounts } from './serve-accounts.ts';
import { serveProfiles } from './serve-profiles.ts';
import { serveSessions } from './serve-sessions.ts';
import { Sessions } from './sessions.ts';
import { Users } from './users.ts';

const ERASE_PAUSE_MS = 500;
const EXPIRE_PAUSE_MS = 1000;
const PURGE_PAUSE_MS = 60_000;

export async function setUpSession({ bus, log, settings, connect, every }: RoleContext): Promise<void> {
  const [store, live] = await Promise.all([connect('store'), connect('live')]);
  const handles = new Handles(store);
  const erasures = new Erasures(store, bus, handles);
  const sessions = new Sessions(store, bus, erasures);
  const loadTesters = new LoadTesters(store, bus, sessions);
  const parts = { bus, log, users: new Users(store), sessions, loadTesters };

  serveSessions(parts, live);
  serveProfiles(parts);
  serveAccounts(parts, new Accounts(store, handles), new Guesses(new RateLimiter(settings, live)));

  every(ERASE_PAUSE_MS, () => erasures.runDue());
  every(EXPIRE_PAUSE_MS, () => loadTesters.deleteExpired());
  every(PURGE_PAUSE_MS, async () => {
    if (bus.owns(PURGE_KEY)) await purgeFiles(store, bus.clock.nowMs());
  });
}
