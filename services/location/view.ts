import { centreOf, chordMeters, vectorOf } from '../../protocol/cell.ts';
import { NEARBY_SIZE } from '../../protocol/limits.ts';
import type { Area } from './area.ts';
import type { Atlas, Region } from './atlas.ts';
import { difference, type Entry } from './entry.ts';
import { firstRankOf, type ViewName } from './lanes.ts';
import { nearest, type Search } from './nearest.ts';
import { regionsWithin } from './regions.ts';

/** One more than a list needs, since the viewer may be among them. */
const VIEW_SIZE = NEARBY_SIZE + 1;
const FIRST_RING_METERS = 500;
/** A search starts a little beyond the last one's reach, which is nearly always enough. */
const RING_MARGIN = 1.1;
const RING_GROWTH = 3;

/** Each search fills the list that the last one replaced. Lists live too long to be cheap garbage. */
let spareList: Entry[] = [];

/** The people nearest to one cell, as everyone who watches from it with one radius and lane sees them. */
export class View {
  readonly #cell: string;
  readonly #atlas: Atlas;
  readonly #search: Search;
  readonly #limit: number;
  /** The regions that the radius touches. Only those that a search gets to are loaded. */
  readonly #outlines: Area[];
  #entries: Entry[] = [];
  #reach = FIRST_RING_METERS;
  /** The atlas's count of changes at the last search. */
  #searchedAt = -1;
  #searched: Region[] = [];
  #excluded: ReadonlySet<string> | undefined;

  constructor({ cell, lane, radiusMeters }: ViewName, atlas: Atlas) {
    const centre = vectorOf(centreOf(cell));
    this.#cell = cell;
    this.#atlas = atlas;
    this.#search = { centre, size: VIEW_SIZE, firstRank: firstRankOf(lane) };
    this.#limit = chordMeters(radiusMeters);
    this.#outlines = regionsWithin(this.#limit, centre);
  }

  /** False if it shows someone who has since gone, or may. A newcomer to the view must not be shown that. */
  get presentable(): boolean {
    return (
      this.#searchedAt >= 0 &&
      this.#searched.every((region) => region.ready) &&
      this.#entries.every((entry) => entry.person.entry)
    );
  }

  /** Leaves these people out from the next refresh on. The list stays as long, so that no gap gives them away. */
  exclude(users: string[]): void {
    this.#excluded = new Set(users);
    this.#searchedAt = -1;
  }

  /** The JSON of the update that starts a list. */
  snapshot(): string {
    return `{"reset":true,"cell":"${this.#cell}","upsert":[${this.#entries.map((entry) => entry.json).join()}]}`;
  }

  /** The JSON of the update for someone who moves here from another view. Undefined where a new list is shorter. */
  stepFrom(left: View): string | undefined {
    const json = difference(left.#entries, this.#entries);
    if (json.length >= this.#entries.reduce((length, entry) => length + entry.json.length, 0)) return undefined;
    return `{"cell":"${this.#cell}"${json === '' ? '}' : `,${json.slice(1)}`}`;
  }

  /** Catches up, and gives the JSON of the difference ('' for none). Or else names the regions to load first. */
  refresh(): string | Region[] {
    if (this.#isCurrent()) return '';
    for (let ring = this.#reach * RING_MARGIN + 1; ; ring *= RING_GROWTH) {
      const meters = Math.min(ring, this.#limit);
      const regions = this.#regionsWithin(meters);
      if (!regions.every((region) => region.ready)) return regions.filter((region) => !region.ready);
      const roots = regions.map((region) => region.root);
      const entries = spareList;
      const reach = this.#find(roots, meters, entries);
      if (entries.length < VIEW_SIZE && meters < this.#limit) {
        ring = Math.max(ring, FIRST_RING_METERS / RING_GROWTH);
        continue;
      }
      const json = difference(this.#entries, entries);
      spareList = this.#entries;
      this.#entries = entries;
      this.#reach = reach;
      this.#searched = regions;
      this.#searchedAt = this.#atlas.changes;
      return json;
    }
  }

  #find(roots: Area[], meters: number, into: Entry[]): number {
    const excluded = this.#excluded;
    if (!excluded) return nearest(roots, this.#search, meters, into);
    for (let size = VIEW_SIZE; ;) {
      const reach = nearest(roots, { ...this.#search, size }, meters, into);
      const kept = into.filter(({ person }) => !excluded.has(person.id));
      if (kept.length >= VIEW_SIZE || into.length < size) {
        into.splice(0, into.length, ...kept.slice(0, VIEW_SIZE));
        return reach;
      }
      size *= 2;
    }
  }

  #regionsWithin(meters: number): Region[] {
    return this.#outlines
      .filter((outline) => outline.isWithin(meters, this.#search.centre))
      .map((outline) => this.#atlas.region(outline.cell));
  }

  #isCurrent(): boolean {
    for (const region of this.#searched) {
      region.used = true;
      if (!region.ready || region.root.hasChangedSince(this.#searchedAt, this.#reach, this.#search.centre))
        return false;
    }
    return this.#searchedAt >= 0;
  }
}
