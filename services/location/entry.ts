import type { Area } from './area.ts';

/** Someone that this instance has heard of. It outlasts their leaving for a while, to turn away late news. */
export interface Person {
  readonly id: string;
  revision: number;
  /** Undefined while they are gone, or in a region that is not held. */
  entry: Entry | undefined;
  /** Scratch space for `difference`. */
  pass: number;
}

/** A person as lists show them. A move makes a new entry, so comparing two lists needs no look inside one. */
export interface Entry {
  readonly person: Person;
  readonly area: Area;
  /** A stable hash of the person, which breaks ties. */
  readonly rank: number;
  /** Encoded once, for every list that it gets into. */
  readonly json: string;
  /** Scratch space for `difference`. */
  pass: number;
}

let lastPass = 0;

/** The JSON of the update that turns one list into the other, or '' if they hold the same. */
export function difference(before: readonly Entry[], after: readonly Entry[]): string {
  const was = ++lastPass;
  const is = ++lastPass;
  let upsert = '';
  let remove = '';
  for (const entry of before) entry.pass = was;
  for (const entry of after) {
    entry.person.pass = is;
    if (entry.pass !== was) upsert += upsert === '' ? entry.json : `,${entry.json}`;
  }
  for (const { person } of before) {
    if (person.pass !== is) remove += remove === '' ? `"${person.id}"` : `,"${person.id}"`;
  }
  if (remove === '') return upsert === '' ? '' : `{"upsert":[${upsert}]}`;
  return upsert === '' ? `{"remove":[${remove}]}` : `{"upsert":[${upsert}],"remove":[${remove}]}`;
}
