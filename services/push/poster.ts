import { createHmac } from 'node:crypto';
import { encrypt, generateVAPIDKeys, getVapidHeaders, type VapidKeys } from 'web-push';
import type { Subscription } from '../../protocol/subjects/push.ts';
import type { RedisClient } from '../../runtime/redis.ts';
import type { Parcel } from './kinds.ts';

const VAPID_KEY = 'push:vapid';
const ENCODING = 'aes128gcm';
const POST_TIMEOUT_MS = 10_000;
/** Apple asks for a new token at most once an hour. */
const TOKEN_REUSE_MS = 6 * 60 * 60 * 1000;
const MAX_TOKENS = 1000;
const TOPIC_LENGTH = 32;

/** The first instance ever to start makes the pair. Every subscription is bound to it. */
export async function loadVapidKeys(store: RedisClient): Promise<VapidKeys> {
  const made = JSON.stringify(generateVAPIDKeys());
  return JSON.parse((await store.set(VAPID_KEY, made, 'NX', 'GET')) ?? made) as VapidKeys;
}

/** Speaks Web Push (RFC 8030, 8291 and 8292) to endpoints that have been checked. */
export class Poster {
  readonly #keys: VapidKeys;
  readonly #contact: string;
  readonly #tokens = new Map<string, { header: string; staleAtMs: number }>();

  constructor(keys: VapidKeys, contact: string) {
    this.#keys = keys;
    this.#contact = contact;
  }

  /** Gives the push service's HTTP status, or 0 if there was none in time. */
  async post({ endpoint, keys }: Subscription, { payload, subject, ttlSeconds, urgency }: Parcel): Promise<number> {
    const body = encrypt(keys.p256dh, keys.auth, payload, ENCODING).cipherText;
    // Keyed, and different for each endpoint, so that a push service cannot tell who writes, or to which devices.
    const topic = createHmac('sha256', this.#keys.privateKey).update(`${subject} ${endpoint}`).digest('base64url');
    const headers = {
      authorization: this.#authorization(new URL(endpoint).origin),
      'content-encoding': ENCODING,
      'content-type': 'application/octet-stream',
      ttl: String(ttlSeconds),
      urgency,
      topic: topic.slice(0, TOPIC_LENGTH),
    };
    try {
      const signal = AbortSignal.timeout(POST_TIMEOUT_MS);
      const response = await fetch(endpoint, { method: 'POST', headers, body, redirect: 'manual', signal });
      await response.body?.cancel();
      return response.status;
    } catch {
      // The error's words can hold the endpoint, so they go no further.
      return 0;
    }
  }

  #authorization(origin: string): string {
    const kept = this.#tokens.get(origin);
    if (kept && kept.staleAtMs > Date.now()) return kept.header;
    if (this.#tokens.size >= MAX_TOKENS) this.#tokens.clear();
    const { publicKey, privateKey } = this.#keys;
    const header = getVapidHeaders(origin, this.#contact, publicKey, privateKey, ENCODING).Authorization;
    this.#tokens.set(origin, { header, staleAtMs: Date.now() + TOKEN_REUSE_MS });
    return header;
  }
}
