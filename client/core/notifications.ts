import { isRetryable, refusals, type ErrorBody } from '../../protocol/errors.ts';
import type { Channel } from './connection.ts';
import type { Device, Kept } from './device.ts';
import { failureOf } from './failure.ts';
import type { Obstacle, PushPlatform } from './notifications-platform.ts';
import type { Platform } from './platform.ts';
import { Reconciler } from './reconciler.ts';
import type { Session } from './session.ts';
import { Store } from './store.ts';

export const notificationRefusals = refusals({
  push_refused: ['unsupported', 'The browser could not use its push service.'],
});

interface NotificationsState {
  status: 'on' | 'off' | 'denied' | Obstacle;
  /** The user has turned them on, and the server has yet to confirm it. */
  starting: boolean;
  /** Whether to suggest them: they would work, and the user has not decided. */
  offered: boolean;
  failure?: ErrorBody;
}

function refuse(): never {
  throw notificationRefusals.push_refused();
}

/** Keeps this browser's push subscription, and the server's copy of it, in line with the user's choice. */
export class Notifications extends Store<NotificationsState> {
  private readonly connection: Channel;
  private readonly session: Session;
  private readonly platform: Platform;
  private readonly push: PushPlatform;
  private readonly kept: Kept<{ choice: 'on' | 'off' | undefined }>;
  private readonly reconciler = new Reconciler(
    () => (this.stale ? this.reconcile() : undefined),
    // A failure worth showing is not retried, and `reconcile` shows it.
    () => undefined,
  );
  private stale = false;
  private path: string | undefined;

  constructor(connection: Channel, session: Session, device: Device, platform: Platform, push: PushPlatform) {
    super({ status: push.obstacle ?? 'off', starting: false, offered: false });
    this.connection = connection;
    this.session = session;
    this.platform = platform;
    this.push = push;
    this.kept = device.keep('notifications', { choice: undefined });
    if (push.obstacle) return;
    for (const source of [connection, session, this.kept]) source.subscribe(() => this.review());
    platform.onVisibilityChange(() => {
      this.closeSeen();
      // The permission is changed in the browser's settings, from which the user has perhaps just come back.
      if (this.currentStatus() !== this.state.status) this.review();
    });
    this.review();
  }

  /** Call it straight from a tap. */
  async turnOn(): Promise<void> {
    this.set({ failure: undefined });
    if ((await this.push.askPermission()) === 'granted') {
      this.set({ starting: true });
      this.kept.update({ choice: 'on' });
    }
    this.review();
  }

  /** Also turns the offer down. */
  turnOff(): void {
    this.set({ starting: false, failure: undefined });
    this.kept.update({ choice: 'off' });
  }

  /** Tells which page is open. Its notification is closed now, and whenever the user comes back to it. */
  follow(path: string): void {
    this.path = path;
    if (!this.push.obstacle) this.closeSeen();
  }

  onTap(listener: (path: string) => void): void {
    if (!this.push.obstacle) this.push.onTap(listener);
  }

  private closeSeen(): void {
    if (this.path && this.platform.isVisible()) void this.push.close(this.path);
  }

  private currentStatus(): NotificationsState['status'] {
    const permission = this.push.permission();
    if (permission === 'denied') return 'denied';
    return permission === 'granted' && this.kept.state.choice === 'on' && !this.state.failure ? 'on' : 'off';
  }

  private show(): void {
    const status = this.currentStatus();
    this.set({ status, offered: status === 'off' && this.kept.state.choice !== 'off' });
  }

  private review(): void {
    this.show();
    this.stale = true;
    this.reconciler.poke();
  }

  private async reconcile(): Promise<void> {
    this.stale = false;
    try {
      await this.applyChoice();
    } catch (error) {
      const failure = failureOf(error);
      if (isRetryable(failure)) {
        this.stale = true;
        throw error;
      }
      this.set({ starting: false, failure });
    }
    this.show();
  }

  private async applyChoice(): Promise<void> {
    const subscribed = await this.push.isSubscribed().catch(refuse);
    const { status } = this.session.state;
    const { choice } = this.kept.state;
    if (status === 'out') {
      await Promise.all([this.push.unsubscribe(), this.push.close()]).catch(refuse);
    } else if (choice === 'off') {
      if (subscribed) await this.stop();
    } else if (choice === undefined) {
      // A subscription can outlive the record of the choice, and would otherwise stay with whoever made it.
      if (subscribed && status === 'in') this.kept.update({ choice: 'on' });
    } else if (this.push.permission() === 'granted' && this.connection.state.status === 'online') {
      await this.start();
    }
  }

  /** Runs on each connection, since the session, the server's key and the browser's subscription can all change. */
  private async start(): Promise<void> {
    const { key } = await this.connection.request('push:key', {});
    await this.connection.request('push:subscribe', await this.push.subscribe(key).catch(refuse));
    this.set({ starting: false, failure: undefined });
  }

  private async stop(): Promise<void> {
    await this.push.unsubscribe().catch(refuse);
    // Should this fail, the push service tells the server at the next notification.
    await this.connection.request('push:unsubscribe', {}).catch(failureOf);
  }
}
