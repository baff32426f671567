import { setTimeout as sleep } from 'node:timers/promises';
import type { Notification } from '../../protocol/subjects/push.ts';
import type { RedisClient } from '../../runtime/redis.ts';
import type { RoleContext } from '../../runtime/role.ts';
import { pushServiceOf } from './endpoints.ts';
import { parcelOf, type Parcel } from './kinds.ts';
import { Outbox } from './outbox.ts';
import type { Poster } from './poster.ts';
import type { Recipient, Subscriptions } from './subscriptions.ts';

const RETRY_AFTER_MS = 1000;
const REPORT_EVERY_MS = 10_000;
const DRAIN_MS = 2000;

interface Failure {
  cause: string;
  passing: boolean;
}

/** Takes notifications to their users' devices. One can be lost; the conversation still has the message. */
export class Notifier {
  readonly #context: RoleContext;
  readonly #live: RedisClient;
  readonly #subscriptions: Subscriptions;
  readonly #poster: Poster;
  readonly #outbox = new Outbox();
  /** By push service and cause. They are logged together, so that an outage does not flood the log. */
  #lost: Record<string, number> = {};

  constructor(context: RoleContext, live: RedisClient, subscriptions: Subscriptions, poster: Poster) {
    this.#context = context;
    this.#live = live;
    this.#subscriptions = subscriptions;
    this.#poster = poster;
    context.every(REPORT_EVERY_MS, () => this.#report());
    context.onStop(async () => {
      await Promise.race([this.#outbox.drained(), sleep(DRAIN_MS, undefined, { ref: false })]);
      this.#report();
    });
  }

  /** Resolves once it is queued. A user without subscriptions costs one pipelined read. */
  async notify(user: string, notification: Notification): Promise<void> {
    const recipients = await this.#subscriptions.of(user);
    if (recipients.length === 0) return;
    const parcel = parcelOf(notification);
    const { subject, quietMs } = parcel;
    if (quietMs && !(await this.#live.set(`push:quiet:${user}:${subject}`, '', 'PX', quietMs, 'NX'))) return;
    for (const recipient of recipients) {
      // The operator may have withdrawn an origin since.
      const service = pushServiceOf(recipient.endpoint, this.#context.settings.PROXIMITY_PUSH_ORIGINS);
      const key = `${recipient.session} ${recipient.browser} ${subject}`;
      if (!service) await this.#subscriptions.remove(recipient);
      else if (!this.#outbox.add(service, key, () => this.#deliver(service, recipient, parcel))) {
        this.#count(service, 'queue full');
      }
    }
  }

  async #deliver(service: string, recipient: Recipient, parcel: Parcel): Promise<void> {
    const attempt = (): Promise<Failure | undefined> =>
      this.#attempt(recipient, parcel).catch(() => ({ cause: 'subscription not checked', passing: true }));
    let failure = await attempt();
    if (failure?.passing) failure = await sleep(RETRY_AFTER_MS).then(attempt);
    if (failure) this.#count(service, failure.cause);
  }

  async #attempt(recipient: Recipient, parcel: Parcel): Promise<Failure | undefined> {
    // Checked only now, since a device can sign out while its notification waits.
    const [held, { alive }] = await Promise.all([
      this.#subscriptions.holdsBrowser(recipient),
      this.#context.bus.request('session:alive', { user: recipient.user, tokenHash: recipient.session }),
    ]);
    const status = held && alive ? await this.#poster.post(recipient, parcel) : undefined;
    if (status === undefined || status === 404 || status === 410) await this.#subscriptions.remove(recipient);
    else if (status === 0) return { cause: 'no answer', passing: true };
    else if (status >= 300) return { cause: `status ${status}`, passing: status >= 500 };
    return undefined;
  }

  #count(service: string, cause: string): void {
    const key = `${service}: ${cause}`;
    this.#lost[key] = (this.#lost[key] ?? 0) + 1;
  }

  #report(): void {
    if (Object.keys(this.#lost).length > 0) this.#context.log.warn({ lost: this.#lost }, 'Notifications were lost');
    this.#lost = {};
  }
}
