import { tagOf } from '../../../protocol/tag.ts';

/** The tags of those in a list who share their name with another, by id. */
export function namesakeTags(people: { id: string; name: string }[]): Map<string, string> {
  const plain = (name: string): string => name.normalize('NFKC').toLowerCase();
  const counts = new Map<string, number>();
  for (const { name } of people) counts.set(plain(name), (counts.get(plain(name)) ?? 0) + 1);
  return new Map(people.filter(({ name }) => counts.get(plain(name))! > 1).map(({ id }) => [id, tagOf(id)]));
}
