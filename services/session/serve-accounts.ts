import type { Stamp } from '../../protocol/stamp.ts';
import { accountRefusals } from '../../protocol/subjects/account.ts';
import { sessionRefusals } from '../../protocol/subjects/session.ts';
import type { Call } from '../../runtime/bus/handlers.ts';
import { hashToken, newId, newToken } from '../../runtime/token.ts';
import type { Account, Accounts } from './accounts.ts';
import { hashCode, newCode } from './codes.ts';
import type { Guesses } from './guesses.ts';
import { handleKeyOf } from './handles.ts';
import { signedIn, type Parts } from './parts.ts';
import { Passwords, requireLength } from './passwords.ts';

/** 100 bits: beyond guessing, so a fast hash keeps it, and no throttle on the handle need stand in its way. */
const RECOVERY_CODE_GROUPS = 4;

export function serveAccounts(parts: Parts, accounts: Accounts, guesses: Guesses): void {
  const { bus, users, sessions } = parts;
  const passwords = new Passwords(bus.clock);

  async function checkPassword(password: string, { caller, expiresAtMs }: Call<Stamp>): Promise<Account> {
    const account = await accounts.of(caller.user);
    if (!account) throw accountRefusals.account_needed();
    if (!(await passwords.matches(account.password, password, expiresAtMs))) throw accountRefusals.wrong_password();
    return account;
  }

  bus.serve('account:create', async ({ handle, password, name, invite, device }, { caller, expiresAtMs }) => {
    const handleKey = handleKeyOf(handle);
    if (!handleKey) throw accountRefusals.bad_handle();
    requireLength(password);
    if (invite) throw sessionRefusals.bad_invite();
    if (caller && !caller.guest) throw accountRefusals.already_account();
    if (await accounts.byHandle(handleKey)) throw accountRefusals.handle_taken();

    const recoveryCode = newCode(RECOVERY_CODE_GROUPS);
    const secrets = { password: await passwords.hash(password, expiresAtMs), recovery: hashCode(recoveryCode) };
    const user = caller?.user ?? newId();
    const token = newToken(user);
    const credential = { user, tokenHash: caller?.session ?? hashToken(token) };
    await accounts.create(credential, { isNewUser: !caller, handle, handleKey, name, device, ...secrets });
    if (caller) sessions.announce(user);
    return { token: caller ? undefined : token, user: await users.own(user), recoveryCode };
  });

  bus.serve('session:create', async ({ handle, password, device, replace, network = '' }, { caller, expiresAtMs }) => {
    const handleKey = handleKeyOf(handle) ?? '';
    await guesses.spend(handleKey, network);
    const account = await accounts.byHandle(handleKey);
    const matches = await passwords.matches(account?.password, password, expiresAtMs);
    if (!account || !matches) throw accountRefusals.bad_sign_in();
    await guesses.forgive(handleKey, network);
    const token = await sessions.open(account.user, ['password', account.password], device);
    if (!token) throw accountRefusals.bad_sign_in();
    return signedIn(parts, account.user, token, replace ? caller : undefined);
  });

  bus.serve('account:recover', async ({ handle, code, password, device, replace }, { caller, expiresAtMs }) => {
    requireLength(password);
    const recoveryCode = newCode(RECOVERY_CODE_GROUPS);
    const secrets = { password: await passwords.hash(password, expiresAtMs), recovery: hashCode(recoveryCode) };
    const account = await accounts.byHandle(handleKeyOf(handle) ?? '');
    if (account?.recovery !== hashCode(code) || !(await accounts.change(account, 'recovery', secrets))) {
      throw accountRefusals.bad_recovery();
    }
    sessions.announce(account.user);
    const token = await sessions.open(account.user, ['password', secrets.password], device);
    if (!token) throw accountRefusals.bad_recovery();
    return { ...(await signedIn(parts, account.user, token, replace ? caller : undefined)), recoveryCode };
  });

  bus.serve('password:change', async ({ password, newPassword }, call) => {
    requireLength(newPassword);
    const account = await checkPassword(password, call);
    const changes = { password: await passwords.hash(newPassword, call.expiresAtMs) };
    if (!(await accounts.change(account, 'password', changes, call.caller.session))) {
      throw accountRefusals.wrong_password();
    }
    sessions.announce(account.user);
    return {};
  });

  bus.serve('recovery:replace', async ({ password }, call) => {
    const account = await checkPassword(password, call);
    const recoveryCode = newCode(RECOVERY_CODE_GROUPS);
    if (!(await accounts.change(account, 'password', { recovery: hashCode(recoveryCode) }))) {
      throw accountRefusals.wrong_password();
    }
    return { recoveryCode };
  });
}
