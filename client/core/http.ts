import type { Reply, Sent } from '../../protocol/catalog.ts';
import { commonRefusals, Refusal, type ErrorBody } from '../../protocol/errors.ts';
import { clientRefusals } from './failure.ts';

const HTTP_TIMEOUT_MS = 10_000;

/** The protocol's own table cannot be imported without its schemas. A test holds this one to it. */
export const ROUTES = {
  'guest:create': { method: 'post', path: '/api/guests' },
  'me:get': { method: 'get', path: '/api/me' },
  'session:end': { method: 'delete', path: '/api/sessions/current' },
} as const;

/** Calls a route with the session cookie. Rejects with a `Refusal`, whatever went wrong. */
export async function call<Name extends keyof typeof ROUTES>(name: Name, body?: Sent<Name>): Promise<Reply<Name>> {
  const { method, path } = ROUTES[name];
  const response = await fetch(path, {
    method: method.toUpperCase(),
    signal: AbortSignal.timeout(HTTP_TIMEOUT_MS),
    ...(body && { headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }),
  }).catch(() => Promise.reject(clientRefusals.offline()));
  if (response.status === 204) return {} as Reply<Name>;
  // A proxy on the way may answer with a page of its own.
  const answer = (await response.json().catch(() => undefined)) as { error?: ErrorBody } | undefined;
  if (response.ok && answer) return answer as Reply<Name>;
  throw answer?.error ? new Refusal(answer.error) : commonRefusals.service_down();
}
