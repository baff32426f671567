import type { Reply, Sent } from '../../protocol/catalog.ts';
import { commonRefusals, Refusal, type ErrorBody } from '../../protocol/errors.ts';
import { clientRefusals } from './failure.ts';

const HTTP_TIMEOUT_MS = 10_000;

/** The protocol's own table cannot be imported without its schemas. A test holds this one to it. */
export const ROUTES = {
  'guest:create': { method: 'post', path: '/api/guests' },
  'me:get': { method: 'get', path: '/api/me' },
  'me:update': { method: 'patch', path: '/api/me' },
  'me:export': { method: 'get', path: '/api/me/export' },
  'me:delete': { method: 'delete', path: '/api/me' },
  'account:create': { method: 'post', path: '/api/accounts' },
  'account:recover': { method: 'post', path: '/api/sessions/recovery' },
  'password:change': { method: 'put', path: '/api/me/password' },
  'recovery:replace': { method: 'post', path: '/api/me/recovery-code' },
  'deviceCode:create': { method: 'post', path: '/api/me/device-code' },
  'deviceCode:redeem': { method: 'post', path: '/api/sessions/device-code' },
  'session:create': { method: 'post', path: '/api/sessions' },
  'session:list': { method: 'get', path: '/api/sessions' },
  'session:revoke': { method: 'delete', path: '/api/sessions/:id' },
  'session:endAll': { method: 'delete', path: '/api/me/sessions' },
  'session:end': { method: 'delete', path: '/api/sessions/current' },
} as const;

/** Calls a route with the session cookie. Rejects with a `Refusal`, whatever went wrong. */
export async function call<Name extends keyof typeof ROUTES>(name: Name, body?: Sent<Name>): Promise<Reply<Name>> {
  const response = await send(name, body, AbortSignal.timeout(HTTP_TIMEOUT_MS));
  if (response.status === 204) return {} as Reply<Name>;
  return (await response.json().catch(() => Promise.reject(commonRefusals.service_down()))) as Reply<Name>;
}

/** `call` for a route that sends a file, which may take any time. */
export async function download(name: keyof typeof ROUTES): Promise<Blob> {
  return (await send(name)).blob().catch(() => Promise.reject(clientRefusals.cut_off()));
}

async function send(
  name: keyof typeof ROUTES,
  body?: Record<string, unknown>,
  signal?: AbortSignal,
): Promise<Response> {
  const { method, path } = ROUTES[name];
  const url = path.replace(/:(\w+)/g, (_, field: string) => encodeURIComponent(String(body?.[field])));
  const response = await fetch(url, {
    method: method.toUpperCase(),
    signal,
    ...(body && { headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }),
  }).catch(() => Promise.reject(clientRefusals.offline()));
  if (response.ok) return response;
  // A proxy on the way may answer with a page of its own.
  const answer = (await response.json().catch(() => undefined)) as { error?: ErrorBody } | undefined;
  throw answer?.error ? new Refusal(answer.error) : commonRefusals.service_down();
}
