import { createHash } from 'node:crypto';
import { SESSION_LIFETIME_MS } from '../../protocol/limits.ts';
import type { Stamp } from '../../protocol/stamp.ts';
import type { Subscription } from '../../protocol/subjects/push.ts';
import { script, type RedisClient } from '../../runtime/redis.ts';
import addSubscriptionLua from './add-subscription.lua';
import releaseBrowserLua from './release-browser.lua';
import removeSubscriptionLua from './remove-subscription.lua';

export const SUBSCRIPTIONS_PER_USER = 10;

const addSubscription = script<string[]>(addSubscriptionLua);
const removeSubscription = script<null>(removeSubscriptionLua);
const releaseBrowser = script<null>(releaseBrowserLua);

/** A subscription as it is stored. */
export interface Recipient extends Subscription {
  user: string;
  session: string;
  /** A hash of the endpoint and the keys, so that knowing an endpoint is not enough to take it from its user. */
  browser: string;
  /** When it was last sent to the server, in milliseconds since 1970. */
  at: number;
}

const subscriptionsKey = (user: string): string => `push:{${user}}`;
const holderKey = (browser: string): string => `push:holder:${browser}`;
const decode = (json: string): Recipient => JSON.parse(json) as Recipient;

/**
 * Subscriptions in the store, one for each session at most. A browser can pass from one user to another, whose keys are
 * in different hash slots, so one more key for each browser says which session holds it. A subscription that it does
 * not name is void. Both expire as an unused session does; a client subscribes again whenever it connects.
 */
export class Subscriptions {
  readonly #store: RedisClient;

  constructor(store: RedisClient) {
    this.#store = store;
  }

  async add({ user, session }: Stamp, { endpoint, keys }: Subscription, at: number): Promise<void> {
    const browser = createHash('sha256').update(`${keys.p256dh} ${keys.auth} ${endpoint}`).digest('base64url');
    const recipient: Recipient = { endpoint, keys, user, session, browser, at };
    await this.#store.set(holderKey(browser), session, 'PX', SESSION_LIFETIME_MS);
    const values = [session, JSON.stringify(recipient), SUBSCRIPTIONS_PER_USER, SESSION_LIFETIME_MS];
    const removed = (await addSubscription(this.#store, [subscriptionsKey(user)], values)).map(decode);
    await Promise.all(removed.filter((old) => old.browser !== browser).map((old) => this.#release(old)));
  }

  async of(user: string): Promise<Recipient[]> {
    return (await this.#store.hvals(subscriptionsKey(user))).map(decode);
  }

  async holdsBrowser({ browser, session }: Recipient): Promise<boolean> {
    return (await this.#store.get(holderKey(browser))) === session;
  }

  async remove(recipient: Recipient): Promise<void> {
    await this.#release(recipient);
    await removeSubscription(this.#store, [subscriptionsKey(recipient.user)], [recipient.session, recipient.browser]);
  }

  #release({ browser, session }: Recipient): Promise<null> {
    return releaseBrowser(this.#store, [holderKey(browser)], [session]);
  }
}
