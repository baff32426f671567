import pLimit from 'p-limit';
import { LOAD_TEST_TOKEN_HEADER, LOAD_TEST_USER_LIFETIME_MS } from '../../protocol/limits.ts';
import type { SeriesContext, Stack } from '../scenario.ts';
import { reasonOf, Retries } from './failures.ts';
import { Site } from './site.ts';
import { jsonOf, User } from './user.ts';

/** Set-up is not what is measured, so it goes at a pace that the server can keep up with. */
const SET_UP_AT_ONCE = 100;

/** Starts a system that speaks Proximity's public protocol. A peer has an empty `token`. */
export type StartSystem = (context: SeriesContext) => Promise<Stack>;

async function inTurns<Item>(items: Item[], act: (item: Item, index: number) => Promise<void>): Promise<void> {
  const limit = pLimit(SET_UP_AT_ONCE);
  await Promise.all(items.map((item, index) => limit(act, item, index)));
}

/** The users of one series. When it closes they disconnect, and those on an operator's deployment are deleted. */
export class Crowd {
  readonly #site: Site;
  readonly #headers: Record<string, string>;
  readonly #signal: AbortSignal;
  readonly #users: User[] = [];

  constructor(context: SeriesContext, { url, token, dataDir }: Stack) {
    this.#site = new Site(url);
    this.#headers = { 'content-type': 'application/json', ...(token && { [LOAD_TEST_TOKEN_HEADER]: token }) };
    this.#signal = context.signal;
    context.onClose(async () => {
      for (const user of this.#users) user.drop();
      // A stack that the master started goes with its data folder.
      if (token && dataDir === undefined) await this.#deleteAll(context);
      this.#site.close();
    });
  }

  /** One attempt to make a guest, who is not yet connected. */
  async enter(): Promise<User> {
    const body = JSON.stringify({ name: `Load test ${this.#users.length + 1}` });
    const request = { method: 'POST', path: '/api/guests', headers: this.#headers, body };
    const { token, user } = jsonOf<'guest:create'>(await this.#site.request(request));
    return this.adopt(user.id, token);
  }

  /** A further session, whose user is deleted with the rest if it still stands then. */
  adopt(id: string, token: string): User {
    const user = new User(this.#site, id, token);
    this.#users.push(user);
    return user;
  }

  /** New guests, not yet connected. */
  gather(count: number): Promise<User[]> {
    return this.setUp(Array.from({ length: count }), () => this.enter());
  }

  /** Does something for each item, with retries. If one fails for good, the rest are not begun. */
  async setUp<Item, Result>(items: Item[], act: (item: Item, index: number) => Promise<Result>): Promise<Result[]> {
    const failure = new AbortController();
    const signal = AbortSignal.any([this.#signal, failure.signal]);
    const retries = new Retries(signal);
    const results: Result[] = [];
    await inTurns(items, async (item, index) => {
      if (signal.aborted) return;
      await retries
        .persist(() => act(item, index))
        .then(
          (result) => (results[index] = result),
          (error: unknown) => failure.abort(error),
        );
    });
    signal.throwIfAborted();
    return results;
  }

  async #deleteAll({ log }: SeriesContext): Promise<void> {
    const retries = new Retries();
    let failure: string | undefined;
    await inTurns(this.#users, async (user) => {
      if (failure) return;
      await retries
        .persist(() => user.fetch('DELETE', '/api/me'))
        .catch((error: unknown) => {
          if (reasonOf(error) !== 'no_session') failure = reasonOf(error);
        });
    });
    if (!failure) return;
    const hours = LOAD_TEST_USER_LIFETIME_MS / 3_600_000;
    log(
      `Some test users could not be deleted (${failure}). The server deletes them ${hours} hours after they entered.`,
    );
  }
}
