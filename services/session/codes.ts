import { randomInt } from 'node:crypto';
import { READABLE_ALPHABET } from '../../protocol/tag.ts';
import { hashToken } from '../../runtime/token.ts';

const GROUP_LENGTH = 5;

/** A random code for people to copy, in groups that hold 25 bits each, such as `K7Q2M-9XW4D`. */
export function newCode(groups: number): string {
  const letter = (): string => READABLE_ALPHABET[randomInt(READABLE_ALPHABET.length)]!;
  return Array.from({ length: groups }, () => Array.from({ length: GROUP_LENGTH }, letter).join('')).join('-');
}

/** The same however the code is typed: in any case or width, with any spacing, with O for 0, or I or L for 1. */
export function hashCode(typed: string): string {
  const bare = typed
    .normalize('NFKD')
    .toUpperCase()
    .replace(/[^0-9A-Z]/g, '');
  return hashToken(bare.replaceAll('O', '0').replace(/[IL]/g, '1'));
}
