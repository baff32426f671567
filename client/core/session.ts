import type { ErrorBody } from '../../protocol/errors.ts';
import type { User } from '../../protocol/subjects/session.ts';
import { failureOf } from './failure.ts';
import { call } from './http.ts';
import { Reconciler } from './reconciler.ts';
import { Store } from './store.ts';

interface SessionState {
  status: 'unknown' | 'in' | 'out';
  user?: User;
  /** Why the status is still unknown. */
  failure?: ErrorBody;
}

/** Who the user is. The token stays in an HttpOnly cookie, out of this code's reach. */
export class Session extends Store<SessionState> {
  private doubted = false;
  private readonly reconciler = new Reconciler(
    () => (this.doubted ? this.ask() : undefined),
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

  async enter(name: string): Promise<void> {
    const { user } = await call('guest:create', { name });
    this.set({ status: 'in', user });
  }

  async signOut(): Promise<void> {
    await call('session:end').catch(ignoreUnauthorized);
    this.set({ status: 'out', user: undefined });
  }

  private async ask(): Promise<void> {
    const reply = await call('me:get').catch(ignoreUnauthorized);
    this.doubted = false;
    this.set({ status: reply ? 'in' : 'out', user: reply?.user });
  }
}

function ignoreUnauthorized(error: unknown): undefined {
  if (failureOf(error).code !== 'unauthorized') throw error;
  return undefined;
}
