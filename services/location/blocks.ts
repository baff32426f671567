import type { Bus } from '../../runtime/bus/bus.ts';

export const FORGET_BLOCKS_MS = 5 * 60_000;

/** Whether each user has blocks, as the chat service last said. It spares a move a question to that service. */
export class Blocks {
  readonly #bus: Bus;
  #known = new Map<string, boolean>();
  #older = new Map<string, boolean>();

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** True as well where it cannot be told just now, since a lane of one's own shows nobody until it can. */
  async has(user: string): Promise<boolean> {
    const known = this.#known;
    const answer = known.get(user) ?? this.#older.get(user) ?? (await this.#ask(user));
    if (answer !== undefined) known.set(user, answer);
    return answer ?? true;
  }

  forget(user: string): void {
    this.#known.delete(user);
    this.#older.delete(user);
  }

  /** Forgets those who have not been asked about since the last call. */
  age(): void {
    this.#older = this.#known;
    this.#known = new Map();
  }

  forgetAll(): void {
    this.#known = new Map();
    this.#older = new Map();
  }

  #ask(user: string): Promise<boolean | undefined> {
    return this.#bus.request('chat:blocks', { user }, { timeoutMs: 1000 }).then(
      ({ users }) => users.length > 0,
      () => undefined,
    );
  }
}
