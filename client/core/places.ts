import { centreOf, chordMeters, squaredChord, vectorOf, type Vector } from '../../protocol/cell.ts';
import { Store } from './store.ts';

/** A line of the gazetteer that the build makes from GeoNames. The most populous come first. */
export type PlaceRow = [name: string, region: string, country: string, cell: string];

export interface Place {
  name: string;
  region: string;
  /** An ISO 3166 code. */
  country: string;
  cell: string;
}

interface Entry {
  place: Place;
  folded: string;
  vector: Vector;
}

const RESULTS = 20;
const NEAR_METERS = 60_000;
const ROWS_PER_TASK = 2000;
/** Letters whose mark Unicode does not take apart. */
const PLAIN: Record<string, string> = { ł: 'l', ø: 'o', đ: 'd', ð: 'd', ħ: 'h', ı: 'i', ß: 'ss', æ: 'ae', œ: 'oe' };

function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\p{M}'‘’ʻ]/gu, '')
    .replace(/[łøđðħıßæœ]/g, (letter) => PLAIN[letter] ?? letter)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

/** The world's towns, searched on the device, so the server learns neither a query nor its answer. */
export class Places extends Store<{ status: 'unloaded' | 'loading' | 'ready' | 'failed' }> {
  private readonly fetchRows: () => Promise<PlaceRow[]>;
  private readonly countryName: (code: string) => string;
  private entries: Entry[] = [];
  private lastNearest: { cell: string; place: Place | undefined } | undefined;

  constructor(fetchRows: () => Promise<PlaceRow[]>, countryName: (code: string) => string) {
    super({ status: 'unloaded' });
    this.fetchRows = fetchRows;
    this.countryName = countryName;
  }

  async load(): Promise<void> {
    if (this.state.status === 'loading' || this.state.status === 'ready') return;
    this.set({ status: 'loading' });
    const rows = await this.fetchRows().catch(() => undefined);
    const entries: Entry[] = [];
    for (const [name, region, country, cell] of rows ?? []) {
      entries.push({ place: { name, region, country, cell }, folded: fold(name), vector: vectorOf(centreOf(cell)) });
      // Lets a slow phone draw and take taps in between.
      if (entries.length % ROWS_PER_TASK === 0) await new Promise((resolve) => setTimeout(resolve));
    }
    this.entries = entries;
    this.lastNearest = undefined;
    this.set({ status: rows ? 'ready' : 'failed' });
  }

  /** Whole names first, then beginnings, then later words. A region or country may follow: "paris, tx". */
  search(query: string): Place[] {
    const wanted = fold(query);
    if (!wanted) return [];
    const ranks: [Place[], Place[], Place[]] = [[], [], []];
    for (const { place, folded } of this.entries) {
      if (folded === wanted || this.isQualified(place, folded, wanted)) ranks[0].push(place);
      else if (folded.startsWith(wanted)) ranks[1].push(place);
      else if (folded.includes(` ${wanted}`)) ranks[2].push(place);
    }
    return ranks.flat().slice(0, RESULTS);
  }

  /** The town that a cell is in or near, if there is one. Asking again about the same cell costs nothing. */
  nearest(cell: string): Place | undefined {
    if (this.lastNearest?.cell === cell) return this.lastNearest.place;
    const origin = vectorOf(centreOf(cell));
    let place: Place | undefined;
    let least = chordMeters(NEAR_METERS) ** 2;
    for (const entry of this.entries) {
      const squared = squaredChord(origin, entry.vector);
      if (squared < least) [place, least] = [entry.place, squared];
    }
    this.lastNearest = { cell, place };
    return place;
  }

  private isQualified({ region, country }: Place, folded: string, wanted: string): boolean {
    if (wanted[folded.length] !== ' ' || !wanted.startsWith(folded)) return false;
    const rest = wanted.slice(folded.length + 1);
    return [region, country, this.countryName(country)].some((name) => fold(name).startsWith(rest));
  }
}
