import { DEVICE_CODE_LIFETIME_MS } from '../../protocol/account-limits.ts';
import { commonRefusals } from '../../protocol/errors.ts';
import { LOAD_TEST_SPACE, OPEN_SPACE } from '../../protocol/stamp.ts';
import { sessionRefusals } from '../../protocol/subjects/session.ts';
import type { RedisClient } from '../../runtime/redis.ts';
import { hashToken, newId, newToken, type Credential } from '../../runtime/token.ts';
import { hashCode, newCode } from './codes.ts';
import { signedIn, type Parts } from './parts.ts';

/** 50 bits, for a code that lives minutes and is guessed only through a throttle. */
const DEVICE_CODE_GROUPS = 2;

const deviceCodeKeyOf = (code: string): string => `device-code:${hashCode(code)}`;

/** Device codes are kept in `live`: they are too short-lived to be worth a disk. */
export function serveSessions(parts: Parts, live: RedisClient): void {
  const { bus, users, sessions, loadTesters } = parts;

  bus.serve('guest:create', async ({ name, invite, device, loadTest }) => {
    if (invite) throw sessionRefusals.bad_invite();
    const user = newId();
    const token = newToken(user);
    if (loadTest) await loadTesters.note(user);
    await users.create(
      { user, tokenHash: hashToken(token) },
      { name },
      device,
      loadTest ? LOAD_TEST_SPACE : OPEN_SPACE,
    );
    return { token, user: await users.own(user) };
  });

  bus.serve('session:check', async (credential) => {
    const stamp = await sessions.check(credential);
    if (!stamp) throw commonRefusals.no_session();
    return { stamp };
  });

  bus.serve('session:alive', async (credential) => ({ alive: await sessions.isAlive(credential) }));

  bus.serve('session:list', async (_, { caller }) => ({ devices: await sessions.list(caller) }));

  bus.serve('session:end', async (_, { caller }) => {
    await sessions.end(caller, caller.session);
    return {};
  });

  bus.serve('session:revoke', async ({ id }, { caller }) => {
    const tokenHash = await sessions.find(caller.user, id);
    if (!tokenHash) throw sessionRefusals.no_such_device();
    await sessions.end(caller, tokenHash);
    return {};
  });

  bus.serve('session:endAll', async (_, { caller }) => {
    await sessions.end(caller);
    return {};
  });

  bus.serve('deviceCode:create', async (_, { caller }) => {
    const code = newCode(DEVICE_CODE_GROUPS);
    const maker: Credential = { user: caller.user, tokenHash: caller.session };
    await live.set(deviceCodeKeyOf(code), JSON.stringify(maker), 'PX', DEVICE_CODE_LIFETIME_MS);
    return { code, expiresInMs: DEVICE_CODE_LIFETIME_MS };
  });

  bus.serve('deviceCode:redeem', async ({ code, device, replace }, { caller }) => {
    const maker = JSON.parse((await live.getdel(deviceCodeKeyOf(code))) ?? 'null') as Credential | null;
    const token = maker && (await sessions.open(maker.user, ['session', maker.tokenHash], device));
    if (!token) throw sessionRefusals.bad_device_code();
    return signedIn(parts, maker.user, token, replace ? caller : undefined);
  });
}
