/** Chrome's, Chromium's and Firefox's. */
const HOSTS = ['fcm.googleapis.com', 'jmt17.google.com', 'updates.push.services.mozilla.com'];
/** Safari's and Edge's, whose first labels vary. */
const HOST_SUFFIXES = ['.push.apple.com', '.notify.windows.com'];

/**
 * Names the push service that an endpoint belongs to. An endpoint is a user's word on where the server should post, so
 * for any other address this is undefined, and nothing may connect to it.
 */
export function pushServiceOf(endpoint: string, extraOrigins: string[]): string | undefined {
  const url = URL.parse(endpoint);
  if (!url || url.username || url.password) return undefined;
  // Not `url.origin`, which a blob: URL borrows from the one inside it.
  const origin = `${url.protocol}//${url.host}`;
  if (extraOrigins.includes(origin)) return origin;
  if (url.protocol !== 'https:' || url.port) return undefined;
  return HOSTS.find((host) => url.hostname === host) ?? HOST_SUFFIXES.find((suffix) => url.hostname.endsWith(suffix));
}
