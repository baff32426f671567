import { squaredChord, type Vector } from '../../protocol/cell.ts';
import { HASH_RANGE } from '../../runtime/bus/rendezvous.ts';
import type { Area } from './area.ts';
import type { Entry } from './entry.ts';

export interface Search {
  centre: Vector;
  size: number;
  /** Ties go to whoever's rank comes first, counting upwards from here and round again. */
  firstRank: number;
}

export interface Found {
  /** Nearest first. */
  entries: Entry[];
  /** Nothing further off than this straight line, in metres, has a bearing on `entries`. */
  reach: number;
}

/** The nearest occupied areas so far, in order, and no more of them than it takes to fill the list. */
class Shortlist {
  readonly areas: Area[] = [];
  /** Squared, and rounded so that cells which mirror each other tie exactly. */
  readonly distances: number[] = [];
  reach: number;
  readonly #search: Search;
  #people = 0;

  constructor(search: Search, reach: number) {
    this.#search = search;
    this.reach = reach;
  }

  visit(area: Area): void {
    const squared = squaredChord(area, this.#search.centre);
    const span = this.reach + area.extent;
    if (squared > span * span) return;
    if (area.entries.length > 0 && squared <= this.reach * this.reach) this.#insert(area, Math.round(squared));
    for (const child of area.children) this.visit(child);
  }

  #insert(area: Area, distance: number): void {
    const { areas, distances } = this;
    let at = areas.length;
    for (; at > 0 && distances[at - 1]! > distance; at--) {
      areas[at] = areas[at - 1]!;
      distances[at] = distances[at - 1]!;
    }
    areas[at] = area;
    distances[at] = distance;
    this.#people += area.entries.length;
    if (this.#people >= this.#search.size) this.#trim();
  }

  /** Drops the furthest areas while the rest still fill the list. Those that tie stay or go together. */
  #trim(): void {
    const { areas, distances } = this;
    for (;;) {
      const furthest = distances[distances.length - 1]!;
      let start = areas.length;
      let tied = 0;
      while (start > 0 && distances[start - 1] === furthest) tied += areas[--start]!.entries.length;
      if (this.#people - tied < this.#search.size) {
        this.reach = Math.min(this.reach, Math.sqrt(furthest + 1));
        return;
      }
      this.#people -= tied;
      while (areas.length > start) {
        areas.pop();
        distances.pop();
      }
    }
  }
}

/** The first `count` of several areas' people by rank, whichever area they stand in. */
function breakTie(areas: Area[], count: number, firstRank: number): Entry[] {
  const picked: Entry[] = [];
  for (const area of areas) {
    const { entries } = area;
    const start = area.positionOf(firstRank);
    for (let i = 0; i < Math.min(count, entries.length); i++) picked.push(entries[(start + i) % entries.length]!);
  }
  if (picked.length <= count) return picked;
  const turn = (entry: Entry): number => (entry.rank - firstRank + HASH_RANGE) % HASH_RANGE;
  return picked.sort((a, b) => turn(a) - turn(b)).slice(0, count);
}

/** The people nearest to the centre, among those within `meters` of it in a straight line. */
export function nearest(roots: readonly Area[], search: Search, meters: number): Found {
  const shortlist = new Shortlist(search, meters);
  for (const root of roots) shortlist.visit(root);
  const { areas, distances, reach } = shortlist;
  const lastTie = distances.indexOf(distances[distances.length - 1]!);
  const entries: Entry[] = [];
  for (let i = 0; i < lastTie; i++) for (const entry of areas[i]!.entries) entries.push(entry);
  entries.push(...breakTie(areas.slice(lastTie), search.size - entries.length, search.firstRank));
  return { entries, reach };
}
