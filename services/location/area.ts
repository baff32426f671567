import { boundsOf, centreOf, squaredChord, vectorOf, type Vector } from '../../protocol/cell.ts';
import type { Entry } from './entry.ts';

/**
 * A geohash cell of any length, as a node of the tree that its characters spell. Each is wrapped in a ball in three
 * dimensions, so a search needs no special case for a pole or the antimeridian.
 */
export class Area implements Vector {
  readonly cell: string;
  readonly parent: Area | undefined;
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** No point of the area is further from its centre than this straight line, in metres. */
  readonly extent: number;
  readonly children: Area[] = [];
  /** Each child's x, y, z and extent, side by side, so that a search passes over a child without fetching it. */
  readonly balls: number[] = [];
  /** Those whose cell is exactly this one, by rising `rank`. */
  readonly entries: Entry[] = [];
  /** The last change in it or below it, and the last that took an entry or a child from it. */
  changedAt = 0;
  lostAt = 0;

  constructor(cell: string, parent?: Area) {
    this.cell = cell;
    this.parent = parent;
    ({ x: this.x, y: this.y, z: this.z } = vectorOf(centreOf(cell)));
    const { south, north, west } = boundsOf(cell);
    const toCorner = (latitude: number): number => squaredChord(this, vectorOf({ latitude, longitude: west }));
    this.extent = Math.sqrt(Math.max(toCorner(south), toCorner(north)));
  }

  /** Whether any part of it may lie within `meters` of the point. */
  isWithin(meters: number, point: Vector): boolean {
    const span = meters + this.extent;
    return squaredChord(this, point) <= span * span;
  }

  /** The area below this one for a longer cell, made if need be. */
  descend(cell: string): Area {
    if (cell.length === this.cell.length) return this;
    const prefix = cell.slice(0, this.cell.length + 1);
    let child = this.children.find((other) => other.cell === prefix);
    if (!child) {
      this.children.push((child = new Area(prefix, this)));
      this.balls.push(child.x, child.y, child.z, child.extent);
    }
    return child.descend(cell);
  }

  /** Where the first entry of at least that rank stands. */
  positionOf(rank: number): number {
    let low = 0;
    let high = this.entries.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.entries[middle]!.rank < rank) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  add(entry: Entry, change: number): void {
    this.entries.splice(this.positionOf(entry.rank), 0, entry);
    this.#mark(change);
  }

  remove(entry: Entry, change: number): void {
    this.entries.splice(this.entries.indexOf(entry, this.positionOf(entry.rank)), 1);
    this.#mark(change);
    this.#prune(change);
  }

  /** Whether anything within `meters` of the point may have changed after `change`. */
  hasChangedSince(change: number, meters: number, point: Vector): boolean {
    if (this.changedAt <= change || !this.isWithin(meters, point)) return false;
    if (this.lostAt > change || this.entries.length > 0) return true;
    return this.children.some((child) => child.hasChangedSince(change, meters, point));
  }

  #mark(change: number): void {
    this.changedAt = change;
    if (this.parent) this.parent.#mark(change);
  }

  #prune(change: number): void {
    this.lostAt = change;
    if (!this.parent || this.entries.length + this.children.length > 0) return;
    const index = this.parent.children.indexOf(this);
    this.parent.children.splice(index, 1);
    this.parent.balls.splice(4 * index, 4);
    this.parent.#prune(change);
  }
}
