import { PRECISIONS, type Vector } from '../../protocol/cell.ts';
import { HASH_RANGE } from '../../runtime/bus/rendezvous.ts';
import type { Area } from './area.ts';
import type { Entry } from './entry.ts';

const FINEST = Math.max(...PRECISIONS);

export interface Search {
  centre: Vector;
  size: number;
  /** Ties go to whoever's rank comes first, counting upwards from here and round again. */
  firstRank: number;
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

/**
 * The nearest occupied areas so far, in order, and no more of them than it takes to fill the list. Thousands of
 * searches a second share one of these, and so leave next to no garbage.
 */
class Shortlist {
  /** In the order found. */
  readonly #found: Area[] = [];
  #foundCount = 0;
  /** Nearest first: positions in `#found`, and distances, squared and rounded so that mirrored cells tie exactly. */
  readonly #order: number[] = [];
  readonly #distances: number[] = [];
  #length = 0;
  #people = 0;
  #size = 0;
  #reach = Infinity;

  search(roots: readonly Area[], { centre, size, firstRank }: Search, meters: number, into: Entry[]): number {
    this.#foundCount = this.#length = this.#people = 0;
    this.#size = size;
    this.#reach = meters;
    for (const root of roots) this.#visit(root, centre);

    const tieStart = this.#startOfLastTie();
    let count = 0;
    for (let at = 0; at < tieStart; at++) for (const entry of this.#areaAt(at).entries) into[count++] = entry;
    const tied = this.#order.slice(tieStart, this.#length).map((position) => this.#found[position]!);
    for (const entry of breakTie(tied, size - count, firstRank)) into[count++] = entry;
    if (into.length > count) into.length = count;
    return this.#reach;
  }

  #areaAt(at: number): Area {
    return this.#found[this.#order[at]!]!;
  }

  #visit({ cell, children, balls }: Area, centre: Vector): void {
    const goesDeeper = cell.length + 1 < FINEST;
    const { x, y, z } = centre;
    for (let index = 0, at = 0; at < balls.length; index++, at += 4) {
      const squared = (balls[at]! - x) ** 2 + (balls[at + 1]! - y) ** 2 + (balls[at + 2]! - z) ** 2;
      if (squared > (this.#reach + balls[at + 3]!) ** 2) continue;
      const child = children[index]!;
      if (child.entries.length > 0 && squared <= this.#reach ** 2) this.#insert(child, Math.round(squared));
      if (goesDeeper) this.#visit(child, centre);
    }
  }

  #insert(area: Area, distance: number): void {
    const order = this.#order;
    const distances = this.#distances;
    let at = this.#length++;
    for (; at > 0 && distances[at - 1]! > distance; at--) {
      order[at] = order[at - 1]!;
      distances[at] = distances[at - 1]!;
    }
    order[at] = this.#foundCount;
    distances[at] = distance;
    this.#found[this.#foundCount++] = area;
    this.#people += area.entries.length;
    if (this.#people >= this.#size) this.#trim();
  }

  #startOfLastTie(): number {
    let start = this.#length;
    while (start > 0 && this.#distances[start - 1] === this.#distances[this.#length - 1]) start--;
    return start;
  }

  /** Drops the furthest areas while the rest still fill the list. Those that tie stay or go together. */
  #trim(): void {
    for (;;) {
      const start = this.#startOfLastTie();
      let tied = 0;
      for (let at = start; at < this.#length; at++) tied += this.#areaAt(at).entries.length;
      if (this.#people - tied < this.#size) break;
      this.#people -= tied;
      this.#length = start;
    }
    this.#reach = Math.min(this.#reach, Math.sqrt(this.#distances[this.#length - 1]! + 1));
  }
}

const shortlist = new Shortlist();

/**
 * Fills `into` with the people nearest to the centre, among those within `meters` of it in a straight line. Returns the
 * reach: nothing further off than that, in metres, has a bearing on the result.
 */
export function nearest(roots: readonly Area[], search: Search, meters: number, into: Entry[]): number {
  return shortlist.search(roots, search, meters, into);
}
