import { createHmac } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { parse as parseCookies } from 'cookie';
import ipaddr from 'ipaddr.js';
import type { Stamp } from '../protocol/stamp.ts';
import type { Bus } from '../runtime/bus/bus.ts';
import type { Credential } from '../runtime/token.ts';

/** Browsers say where a request comes from. Other programs say nothing, and no other site can steer them. */
export function isFromOtherOrigin(headers: IncomingHttpHeaders): boolean {
  const site = headers['sec-fetch-site'];
  if (site === 'cross-site' || site === 'same-site') return true;
  return headers.origin !== undefined && URL.parse(headers.origin)?.host !== headers.host?.toLowerCase();
}

/** The client's address, which nginx sets and no client can. An IPv6 subscriber has a whole /64, so that is one. */
export function addressOf(headers: IncomingHttpHeaders): string {
  const address = ipaddr.process(String(headers['x-real-ip'] ?? '127.0.0.1'));
  return address.toByteArray().slice(0, 8).join('.');
}

export async function checkSession(bus: Bus, credential: Credential): Promise<Stamp> {
  return (await bus.request('session:check', credential)).stamp;
}

/** Finds the token in a request. */
export class Credentials {
  /** Cookies ignore ports, so each deployment names its own, and two on one host do not sign each other out. */
  readonly cookieName: string;

  constructor(secret: string) {
    this.cookieName = `proximity-${createHmac('sha256', secret).update('cookie').digest('hex').slice(0, 8)}`;
  }

  /** A bearer token comes first. A request that can change something gets no cookie from another origin. */
  tokenIn(headers: IncomingHttpHeaders, { readOnly = false } = {}): string | undefined {
    const bearer = /^bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];
    return bearer ?? (readOnly || !isFromOtherOrigin(headers) ? this.cookieIn(headers) : undefined);
  }

  cookieIn(headers: IncomingHttpHeaders): string | undefined {
    return parseCookies(headers.cookie ?? '')[this.cookieName];
  }
}
