import { DEFAULT_PRECISION } from '../../protocol/cell.ts';
import { busyScript } from '../../runtime/busy-script.ts';
import type { RedisClient } from '../../runtime/redis.ts';
import chooseLua from './choose.lua';

/** What a user last chose on purpose. It outlives live Redis, which is why no replay can un-hide anyone. */
export interface Choice {
  /** When it was made, in microseconds. 0 for someone who has never chosen. */
  version: number;
  hidden: boolean;
  precision: number;
  /** Whether the request in hand changed it. */
  changed: boolean;
}

type Stored = (string | number | null)[];

const choose = busyScript<Stored>(chooseLua);

const keyOf = (user: string): string => `location:choice:{${user}}`;

function choiceFrom([version, hidden, precision, changed]: Stored): Choice {
  return {
    version: Number(version),
    hidden: hidden === '1',
    precision: Number(precision ?? DEFAULT_PRECISION),
    changed: changed === 1,
  };
}

/** Each method gives the choice that holds afterwards, which a later request may have made. */
export class Choices {
  readonly #store: RedisClient;

  constructor(store: RedisClient) {
    this.#store = store;
  }

  async read(user: string): Promise<Choice> {
    return choiceFrom(await this.#store.hmget(keyOf(user), 'version', 'hidden', 'precision'));
  }

  async show(user: string, precision: number, issuedAt: number): Promise<Choice> {
    return choiceFrom(await choose(this.#store, [keyOf(user)], [issuedAt, 0, precision]));
  }

  async erase(user: string): Promise<void> {
    await this.#store.del(keyOf(user));
  }

  async hide(user: string, issuedAt: number): Promise<Choice> {
    return choiceFrom(await choose(this.#store, [keyOf(user)], [issuedAt, 1, '']));
  }
}
