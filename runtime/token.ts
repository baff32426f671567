import { createHash, randomBytes } from 'node:crypto';

/** A token as everything behind the gateway knows it. */
export interface Credential {
  user: string;
  tokenHash: string;
}

export function newId(): string {
  return randomBytes(9).toString('base64url');
}

/** A token starts with its user's id, which says where its session is kept. */
export function newToken(user: string): string {
  return `${user}.${randomBytes(32).toString('base64url')}`;
}

export function hashToken(token: string): string {
  return createHash('sha256').update(token).digest('base64url');
}

/** Undefined for anything that cannot be a token. */
export function credentialOf(token: unknown): Credential | undefined {
  if (typeof token !== 'string') return undefined;
  const user = /^([\w-]{1,64})\.[\w-]{43}$/.exec(token)?.[1];
  return user === undefined ? undefined : { user, tokenHash: hashToken(token) };
}
