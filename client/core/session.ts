import type { Sent } from '../../protocol/catalog.ts';
import type { ErrorBody } from '../../protocol/errors.ts';
import type { User } from '../../protocol/subjects/profile.ts';
import { deviceLabel } from './device-label.ts';
import { failureOf } from './failure.ts';
import { call } from './http.ts';
import { Reconciler } from './reconciler.ts';
import { Store } from './store.ts';

interface SessionState {
  status: 'unknown' | 'in' | 'out';
  user?: User;
  /** Why the status is still unknown. */
  failure?: ErrorBody;
  /** A new recovery code, for as long as it is on show. */
  recoveryCode?: string;
}

/** Who the user is. The token stays in an HttpOnly cookie, out of this code's reach. */
export class Session extends Store<SessionState> {
  private doubted = false;
  /** Counts the changes that this page has begun, so that an answer from before one is not believed. */
  private changes = 0;
  /** The cookie is being replaced, and asking now would find the old session ended. */
  private changing = false;
  /** Signed in, and waiting until the recovery code has been read. */
  private arriving: User | undefined;
  private readonly reconciler = new Reconciler(
    () => (this.doubted && !this.changing && !this.arriving ? this.ask() : undefined),
    (failure) => this.set({ failure }),
  );

  constructor() {
    super({ status: 'unknown' });
  }

  /** Asks the server whose cookie this is, until it answers. */
  check(): void {
    this.doubted = true;
    this.reconciler.poke();
  }

  enter(name: string): Promise<void> {
    return this.change(async () => this.become((await call('guest:create', { name, device: deviceLabel() })).user));
  }

  signIn(handle: string, password: string): Promise<void> {
    return this.change(async () => this.become((await call('session:create', { handle, password, ...here() })).user));
  }

  useDeviceCode(code: string): Promise<void> {
    return this.change(async () => this.become((await call('deviceCode:redeem', { code, ...here() })).user));
  }

  /** Takes effect at `putRecoveryCodeAway`, since a change of user reloads the page. */
  recover(handle: string, code: string, password: string): Promise<void> {
    return this.change(async () => {
      const { user, recoveryCode } = await call('account:recover', { handle, code, password, ...here() });
      this.arriving = user;
      this.set({ recoveryCode });
    });
  }

  createAccount(handle: string, password: string): Promise<void> {
    const name = this.state.user?.name ?? handle;
    return this.change(async () => {
      const { user, recoveryCode } = await call('account:create', { handle, password, name, device: deviceLabel() });
      this.set({ user, recoveryCode });
    });
  }

  async changePassword(password: string, newPassword: string): Promise<void> {
    await call('password:change', { password, newPassword });
  }

  async replaceRecoveryCode(password: string): Promise<void> {
    this.set(await call('recovery:replace', { password }));
  }

  putRecoveryCodeAway(): void {
    const { arriving } = this;
    this.arriving = undefined;
    this.set({ recoveryCode: undefined });
    if (arriving) this.become(arriving);
    this.reconciler.poke();
  }

  updateProfile(changes: Sent<'me:update'>): Promise<void> {
    return this.change(async () => this.become((await call('me:update', changes)).user));
  }

  signOut(): Promise<void> {
    return this.leave(() => call('session:end').catch(ignoreUnauthorized));
  }

  signOutEverywhere(): Promise<void> {
    return this.leave(() => call('session:endAll'));
  }

  deleteEverything(): Promise<void> {
    return this.leave(() => call('me:delete'));
  }

  private leave(request: () => Promise<unknown>): Promise<void> {
    return this.change(async () => {
      await request();
      this.become(undefined);
    });
  }

  private become(user: User | undefined): void {
    this.set({ status: user ? 'in' : 'out', user });
  }

  private async change(work: () => Promise<void>): Promise<void> {
    this.changes++;
    this.changing = true;
    try {
      await work();
    } finally {
      this.changing = false;
      this.reconciler.poke();
    }
  }

  private async ask(): Promise<void> {
    const { changes } = this;
    this.doubted = false;
    const reply = await call('me:get')
      .catch(ignoreUnauthorized)
      .catch((error: unknown) => {
        this.doubted = true;
        throw error;
      });
    if (changes === this.changes) this.become(reply?.user);
    else this.doubted = true;
  }
}

/** A browser holds one session, so a new one takes the place of the old. */
function here(): { device: string; replace: true } {
  return { device: deviceLabel(), replace: true };
}

function ignoreUnauthorized(error: unknown): undefined {
  if (failureOf(error).code !== 'unauthorized') throw error;
  return undefined;
}
