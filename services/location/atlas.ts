import type { Card } from '../../protocol/stamp.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import { hashOf } from '../../runtime/bus/rendezvous.ts';
import { Area } from './area.ts';
import type { Person } from './entry.ts';
import { readRecord, type Positions } from './positions.ts';
import { regionOf, regionTopic } from './regions.ts';

/** Longer than any change can be on its way, and than any view waits between two uses of a region. */
const KEEP_MS = 30_000;

export interface Region {
  readonly root: Area;
  /** False until it has been loaded, and again after a break. */
  ready: boolean;
  loading: Promise<void> | undefined;
  /** The load told the truth about everything up to this revision. */
  loadedRevision: number;
  used: boolean;
}

/** This instance's copy of the regions of one space that its views need. It hears of changes by topic. */
export class Atlas {
  /** Counts the changes made to this copy. */
  changes = 0;
  readonly #space: string;
  readonly #bus: Bus;
  readonly #positions: Positions;
  readonly #regions = new Map<string, Region>();
  readonly #people = new Map<string, Person>();
  #goneAtLastTidy: [person: Person, revision: number][] = [];
  #tidiedAt = performance.now();

  constructor(space: string, bus: Bus, positions: Positions) {
    this.#space = space;
    this.#bus = bus;
    this.#positions = positions;
  }

  get empty(): boolean {
    return this.#regions.size === 0;
  }

  /** Holds a region from now on. Unless it is `ready`, `load` it before trusting it. */
  region(prefix: string): Region {
    let region = this.#regions.get(prefix);
    if (!region) {
      region = { root: new Area(prefix), ready: false, loading: undefined, loadedRevision: 0, used: true };
      this.#regions.set(prefix, region);
      this.#bus.subscribe(regionTopic(this.#space, prefix));
    }
    region.used = true;
    return region;
  }

  load(region: Region): Promise<void> {
    if (region.loading) return region.loading;
    const loading: Promise<void> = this.#read(region)
      .then(() => {
        if (region.loading === loading) region.ready = true;
      })
      .finally(() => {
        if (region.loading === loading) region.loading = undefined;
      });
    return (region.loading = loading);
  }

  /** Changes may come twice and in any order. Without a record the person is gone. */
  apply(user: string, revision: number, record: string | undefined): void {
    const person = this.#person(user);
    if (revision <= person.revision) return;
    person.revision = revision;
    this.#lift(person);
    if (record === undefined) return;
    const { cell, cardJson } = readRecord(record);
    const region = this.#regions.get(regionOf(cell));
    if (region && revision > region.loadedRevision) this.#put(person, region, cell, cardJson);
  }

  /** Changes may have been missed, so every region is read again before its next use. */
  distrust(): void {
    for (const region of this.#regions.values()) Object.assign(region, { ready: false, loading: undefined });
  }

  /** Lets go of the regions that no view has used for a while, and of people long gone. */
  tidy(): void {
    if (performance.now() - this.#tidiedAt < KEEP_MS) return;
    this.#tidiedAt = performance.now();
    for (const [person, revision] of this.#goneAtLastTidy) {
      if (!person.entry && person.revision === revision) this.#people.delete(person.id);
    }
    for (const [prefix, region] of this.#regions) {
      if (!region.used) {
        for (const person of peopleIn(region.root)) this.#lift(person);
        this.#regions.delete(prefix);
        this.#bus.unsubscribe(regionTopic(this.#space, prefix));
      }
      region.used = false;
    }
    this.#goneAtLastTidy = [...this.#people.values()]
      .filter((person) => !person.entry)
      .map((person) => [person, person.revision]);
  }

  async #read(region: Region): Promise<void> {
    // Once the switch has the subscription, whatever the read misses is sure to be heard.
    await this.#bus.flushed();
    const { revision, records } = await this.#positions.load(this.#space, region.root.cell);
    region.loadedRevision = revision;
    for (const person of peopleIn(region.root)) {
      if (!records.has(person.id) && person.revision <= region.loadedRevision) this.#lift(person);
    }
    for (const [user, record] of records) {
      const stored = readRecord(record);
      const person = this.#person(user);
      if (stored.revision < person.revision || (stored.revision === person.revision && person.entry)) continue;
      person.revision = stored.revision;
      this.#lift(person);
      this.#put(person, region, stored.cell, stored.cardJson);
    }
  }

  #person(id: string): Person {
    let person = this.#people.get(id);
    if (!person) this.#people.set(id, (person = { id, revision: 0, entry: undefined, pass: 0 }));
    return person;
  }

  #lift(person: Person): void {
    person.entry?.area.remove(person.entry, ++this.changes);
    person.entry = undefined;
  }

  #put(person: Person, region: Region, cell: string, cardJson: string): void {
    const area = region.root.descend(cell);
    const json = JSON.stringify({ id: person.id, cell, ...(JSON.parse(cardJson) as Card) });
    person.entry = { person, area, rank: hashOf(person.id), json, pass: 0 };
    area.add(person.entry, ++this.changes);
  }
}

function peopleIn(area: Area): Person[] {
  return [...area.entries.map((entry) => entry.person), ...area.children.flatMap(peopleIn)];
}
