/**
 * What is stored on one user, all in one hash slot:
 * - `user`: `identity` (a stamp without its session, as JSON), `createdAt`, the profile's other fields, and for an
 *   account `handle`, `handleKey` and the hashes `password` and `recovery`
 * - `sessions`: token hash to time of last use
 * - `devices`: token hash to `{label, createdAt}` as JSON
 * - `grave`: from deletion until all is erased, `atMs`, `space` and `handleKey`
 */
export function keysOf(user: string): [user: string, sessions: string, devices: string, grave: string] {
  const key = `user:{${user}}`;
  return [key, `${key}:sessions`, `${key}:devices`, `${key}:grave`];
}
