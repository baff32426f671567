import geohash from 'ngeohash';
import { centreOf } from '../../protocol/cell.ts';
import { commonRefusals } from '../../protocol/errors.ts';
import type { Stamp } from '../../protocol/stamp.ts';
import type { Call } from '../../runtime/bus/handlers.ts';
import { busyScript } from '../../runtime/busy-script.ts';
import { script, type RedisClient } from '../../runtime/redis.ts';
import type { Choice } from './choices.ts';
import loadRegionLua from './load-region.lua';
import locateLua from './locate.lua';
import placeLua from './place.lua';
import removeLua from './remove.lua';

/** A score is the geohash of a cell's centre as a number. At this length, no two cells of any size share one. */
const SCORE_BITS = 50;
const SPACES_KEY = 'location:spaces';

const place = busyScript<['expired' | 'hidden'] | ['placed', number, string, string, number]>(placeLua);
const remove = busyScript<[revision: number, cell: string]>(removeLua);
const locate = busyScript<[revision: number, cell: string, sharing: number] | null>(locateLua);
const loadRegion = script<[revision: number, usersAndRecords: string[]]>(loadRegionLua);

export interface Standing {
  /** Rises with every change in a space, also across an emptied Redis, since it follows the clock. */
  revision: number;
  cell: string;
  /** How many are in that cell. */
  sharing: number;
}

export interface Placement extends Standing {
  record: string;
  /** Empty for someone who has just appeared. */
  previousCell: string;
}

export function readRecord(record: string): { revision: number; cell: string; cardJson: string } {
  const [revision, , , , cell, cardJson] = record.split('\t') as [string, string, string, string, string, string];
  return { revision: Number(revision), cell, cardJson };
}

function scoreOf(cell: string): number {
  const { latitude, longitude } = centreOf(cell);
  return geohash.encode_int(latitude, longitude, SCORE_BITS);
}

/** A space's keys share one hash slot, which makes a move one atomic step wherever it leads. */
function keysOf(space: string): [cells: string, records: string, revision: string] {
  return [`location:{${space}}:cells`, `location:{${space}}:records`, `location:{${space}}:revision`];
}

function personKeysOf(space: string, user: string): string[] {
  return [...keysOf(space), `location:{${space}}:hidden:${user}`];
}

/** Who is in which cell: the shared truth, in live Redis alone. */
export class Positions {
  readonly #live: RedisClient;

  constructor(live: RedisClient) {
    this.#live = live;
  }

  /** Undefined if the caller has hidden since `choice` was read. `revision` is 0 where others see no change. */
  async place(cell: string, choice: Choice, call: Call<Stamp>): Promise<Placement | undefined> {
    const { space, user, profileVersion, card } = call.caller;
    const result = await place(this.#live, personKeysOf(space, user), [
      user,
      cell,
      scoreOf(cell),
      call.issuedAt,
      choice.version,
      choice.precision,
      profileVersion,
      JSON.stringify(card),
      call.expiresAtMs,
    ]);
    if (result[0] === 'expired') throw commonRefusals.no_answer();
    if (result[0] !== 'placed') return undefined;
    const [, revision, record, previousCell, sharing] = result;
    return { revision, cell: readRecord(record).cell, sharing, record, previousCell };
  }

  /** `cell` is empty where nobody was removed. `goneSince` spares someone who has been active after that time. */
  async remove(
    space: string,
    user: string,
    why: { hiddenVersion?: number; goneSince?: number },
  ): Promise<{ revision: number; cell: string }> {
    const values = [user, why.hiddenVersion ?? '', why.goneSince ?? ''];
    const [revision, cell] = await remove(this.#live, personKeysOf(space, user), values);
    return { revision, cell };
  }

  /** With `touch`, the person counts as active just now. */
  async locate(space: string, user: string, { touch }: { touch: boolean }): Promise<Standing | undefined> {
    const found = await locate(this.#live, keysOf(space), [user, Number(touch)]);
    return found ? { revision: found[0], cell: found[1], sharing: found[2] } : undefined;
  }

  /** The records of everyone whose cell starts with `prefix`, by user. */
  async load(space: string, prefix: string): Promise<{ revision: number; records: Map<string, string> }> {
    const span = 2 ** (SCORE_BITS - 5 * prefix.length);
    const from = Math.floor(scoreOf(prefix) / span) * span;
    const [revision, flat] = await loadRegion(this.#live, keysOf(space), [from, from + span]);
    const records = new Map<string, string>();
    for (let i = 0; i < flat.length; i += 2) records.set(flat[i]!, flat[i + 1]!);
    return { revision, records };
  }

  /** Everyone in a space, in pages. A person may come twice. */
  async *everyone(space: string): AsyncGenerator<string[]> {
    let cursor = '0';
    do {
      const [next, usersAndScores] = await this.#live.zscan(keysOf(space)[0], cursor, 'COUNT', 2000);
      yield usersAndScores.filter((_, index) => index % 2 === 0);
      cursor = next;
    } while (cursor !== '0');
  }

  /** Adds to the list of spaces that anyone has stood in, and gives the whole of it. */
  async spaces(alsoUsed: string[]): Promise<string[]> {
    if (alsoUsed.length > 0) await this.#live.sadd(SPACES_KEY, alsoUsed);
    return this.#live.smembers(SPACES_KEY);
  }
}
