import { commonRefusals } from '../../protocol/errors.ts';
import { accountRefusals } from '../../protocol/subjects/account.ts';
import { script, type RedisClient } from '../../runtime/redis.ts';
import type { Credential } from '../../runtime/token.ts';
import changeSecretsLua from './change-secrets.lua';
import createAccountLua from './create-account.lua';
import type { Handles } from './handles.ts';
import { keysOf } from './keys.ts';
import { deviceJson } from './sessions.ts';
import { newIdentityJson } from './users.ts';

/** Hashes, both. */
export interface Secrets {
  password: string;
  recovery: string;
}

export interface Account extends Secrets {
  user: string;
}

interface NewAccount extends Secrets {
  /** False for a guest, whose session this is already. */
  isNewUser: boolean;
  handle: string;
  handleKey: string;
  name: string;
  device: string | undefined;
}

const createAccount = script<'done' | 'handle_taken' | 'no_session' | 'already_account'>(createAccountLua);
const changeSecrets = script<0 | 1>(changeSecretsLua);

/** Handles, passwords and recovery codes in the store. */
export class Accounts {
  readonly #store: RedisClient;
  readonly #handles: Handles;

  constructor(store: RedisClient, handles: Handles) {
    this.#store = store;
    this.#handles = handles;
  }

  async create({ user, tokenHash }: Credential, { isNewUser, name, device, ...fields }: NewAccount): Promise<void> {
    const voidKey = await this.#handles.claim(fields.handleKey, user);
    if (!voidKey) throw accountRefusals.handle_taken();
    const identity = isNewUser ? newIdentityJson(user, { name }) : '';
    const values = [identity, tokenHash, Date.now(), deviceJson(device), name, ...Object.entries(fields).flat()];
    const outcome = await createAccount(this.#store, [...keysOf(user).slice(0, 3), voidKey], values);
    if (outcome === 'done') return;
    if (outcome !== 'handle_taken') await this.#handles.release(fields.handleKey, user);
    throw outcome === 'no_session' ? commonRefusals.no_session() : accountRefusals[outcome]();
  }

  async byHandle(handleKey: string): Promise<Account | undefined> {
    const user = await this.#handles.claimant(handleKey);
    const account = user === undefined ? undefined : await this.of(user);
    return account?.handleKey === handleKey ? account : undefined;
  }

  /** Undefined for a guest. */
  async of(user: string): Promise<(Account & { handleKey: string }) | undefined> {
    const [handleKey, password, recovery] = await this.#store.hmget(
      keysOf(user)[0],
      'handleKey',
      'password',
      'recovery',
    );
    return handleKey && password && recovery ? { user, handleKey, password, recovery } : undefined;
  }

  /**
   * False if the secret that was checked has changed since `account` was read. A new password ends every session but
   * `keptSession`.
   */
  async change(
    account: Account,
    checked: keyof Secrets,
    changes: Partial<Secrets>,
    keptSession = '',
  ): Promise<boolean> {
    const values = [checked, account[checked], changes.password ? keptSession : '*', ...Object.entries(changes).flat()];
    return (await changeSecrets(this.#store, keysOf(account.user), values)) === 1;
  }
}
