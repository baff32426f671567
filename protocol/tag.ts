// Free of dependencies, so that the client can import it without the schemas.

/** Crockford's base 32: no letter can be mistaken for a digit. */
export const READABLE_ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

const TAG_LENGTH = 4;

/** A short mark, such as `#K7Q2`, that tells people of one name apart. It never changes. One pair in a million shares it. */
export function tagOf(id: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < id.length; index++) hash = Math.imul(hash ^ id.charCodeAt(index), 0x01000193);
  // FNV-1a leaves the last character in few bits, and ids can differ in that alone.
  hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
  const letters = Array.from({ length: TAG_LENGTH }, (_, place) => READABLE_ALPHABET[(hash >>> (27 - 5 * place)) & 31]);
  return `#${letters.join('')}`;
}
