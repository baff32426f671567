import { script, type RedisClient } from '../redis.ts';
import beatLua from './beat.lua';
import type { Clock } from './clock.ts';
import { Rendezvous } from './rendezvous.ts';

const MEMBERS_KEY = 'bus:members';
const LEASE_MS = 3000;
const NOBODY = new Rendezvous([]);

const beat = script<[timeMicros: number, joined: number, struck: number, members: string[]]>(beatLua);

export function roleOf(instance: string): string {
  return instance.slice(0, instance.indexOf('.'));
}

export interface MembersChange {
  joined: string[];
  left: string[];
}

/** The living instances, as live Redis lists them. */
export class Members {
  readonly #redis: RedisClient;
  readonly #clock: Clock;
  readonly #onChange: (change: MembersChange) => void;
  #all = new Set<string>();
  #byRole = new Map<string, Rendezvous>();

  constructor(redis: RedisClient, clock: Clock, onChange: (change: MembersChange) => void) {
    this.#redis = redis;
    this.#clock = clock;
    this.#onChange = onChange;
  }

  get all(): ReadonlySet<string> {
    return this.#all;
  }

  of(role: string): Rendezvous {
    return this.#byRole.get(role) ?? NOBODY;
  }

  /** Reads the list, and renews the lease of `self` if given. Says whether that added it, or struck anyone off. */
  async refresh(self = ''): Promise<{ added: boolean; struckOff: boolean }> {
    const askedAt = performance.now();
    const [timeMicros, joined, struck, members] = await beat(this.#redis, [MEMBERS_KEY], [self, LEASE_MS]);
    this.#clock.correct(timeMicros / 1000, askedAt, performance.now());
    this.#become(members);
    return { added: joined === 1, struckOff: struck > 0 };
  }

  /** Takes an instance off this process's list at once, and then off everyone's. One that still lives comes back. */
  async strike(instance: string): Promise<void> {
    this.#become([...this.#all].filter((member) => member !== instance));
    await this.#redis.zrem(MEMBERS_KEY, instance);
  }

  #become(members: string[]): void {
    const all = new Set(members);
    const joined = members.filter((member) => !this.#all.has(member));
    const left = [...this.#all].filter((member) => !all.has(member));
    if (joined.length + left.length === 0) return;
    this.#all = all;
    this.#byRole = new Map(
      members.map(roleOf).map((role) => [role, new Rendezvous(members.filter((member) => roleOf(member) === role))]),
    );
    this.#onChange({ joined, left });
  }
}
