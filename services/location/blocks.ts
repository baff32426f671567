import type { Bus } from '../../runtime/bus/bus.ts';

export const FORGET_BLOCKS_MS = 5 * 60_000;

/** Whether each user has blocks, as the chat service last said. It spares a move a question to that service. */
export class Blocks {
  readonly #bus: Bus;
  #known = new Map<string, boolean>();
  #doubted = new Map<string, boolean>();

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /**
   * Where the chat service cannot say, nobody can make a block either, so an answer that is in doubt still serves.
   * Without one it is true, since a lane of one's own shows nobody until the blocks are known.
   */
  async has(user: string): Promise<boolean> {
    const known = this.#known;
    const answer = known.get(user) ?? (await this.#ask(user));
    if (answer !== undefined) known.set(user, answer);
    return answer ?? this.#doubted.get(user) ?? true;
  }

  forget(user: string): void {
    this.#known.delete(user);
    this.#doubted.delete(user);
  }

  /** Each user is asked about again. */
  doubt(): void {
    for (const [user, answer] of this.#known) this.#doubted.set(user, answer);
    this.#known = new Map();
  }

  /** Forgets those who have not come up since the last call. */
  age(): void {
    this.#doubted = new Map();
    this.doubt();
  }

  #ask(user: string): Promise<boolean | undefined> {
    return this.#bus.request('chat:blocks', { user }, { timeoutMs: 1000 }).then(
      ({ users }) => users.length > 0,
      () => undefined,
    );
  }
}
