import type * as z from 'zod';
import type { Stamp } from './stamp.ts';

/** How often something may be done. `PROXIMITY_RATE_LIMITS=off` lifts every quota, as `LOAD_TEST_SPACE` does. */
export interface Quota {
  per: 'user' | 'address';
  count: number;
  seconds: number;
  /** Where it is counted: in each gateway's memory, or in live Redis for all gateways together. */
  in: 'memory' | 'live';
}

/** Offers an event to clients as a Socket.IO request. */
export interface SocketOptions<Input> {
  /** How long it may wait for company at a busy gateway. A quiet one sends it at once. */
  waitMs?: number;
  /**
   * The gateway keeps a connection's last request of each slot, and sends it again after a break or a change of stamp,
   * with its first `issuedAt`. `replay` changes what is sent again. With `displaces` it empties the slot even if it
   * fails, so that what it was meant to undo is never replayed.
   */
  retain?: { slot: string; displaces?: true; replay?(input: Input): Input };
  /**
   * Puts the connection on a feed, in place of what it followed under that push. The reply is an `Aim`, and the topic
   * followed is its anchor plus `variant`. The request is retained for as long as the feed lasts.
   */
  feed?: { push: string; variant(input: Input): string };
}

/** The reply is `{files}`. It is sent as a zip file, together with every page of the `more` events. */
export interface ArchiveOptions {
  fileName: string;
  more: string[];
}

/** Offers an event as an HTTP route. Its input is the JSON body, or the query, merged with the path's parameters. */
export interface HttpOptions {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  path: string;
  /** 200 unless given. */
  status?: number;
  /** The body is a file, whatever its type. The event's input is an `upload`, which lasts until the reply. */
  takesFile?: { maxBytes: number; timeoutMs: number };
  /** The reply is `{storageKey}`, and nginx sends that file. Only the caller's own browser may keep it. */
  sendsFile?: { cacheSeconds: number };
  archive?: ArchiveOptions;
  /** On an anonymous event: a caller who has a live session is stamped all the same. */
  identify?: true;
  /** Sets the input's `network` to a keyed hash of the caller's address, for the service's own throttles. */
  network?: true;
  /** Sets the input's `loadTest` to whether the request carries the operator's load-test token, which lifts its quota. */
  loadTest?: true;
  /**
   * `set` puts the reply's `token` in the session cookie, and a reply without one is given the caller's own. `renew`
   * extends the cookie that was sent. `clear` also has the browser drop the photos that it has cached.
   */
  cookie?: 'set' | 'renew' | 'clear';
}

/** A request that one role answers. Without `socket` or `http`, only other processes can send it. */
export interface EventSpec<Input extends z.ZodType = z.ZodType, Reply extends z.ZodType = z.ZodType> {
  summary: string;
  role: string;
  input: Input;
  reply: Reply;
  /** Set where there need not be a session. Otherwise the handler is always given a stamp. */
  anonymous?: true;
  /** Events with one key reach one instance while the members stay the same. It is the caller's id unless given. */
  key?(input: z.output<Input>, caller: Stamp | undefined): string;
  /** A role that gets a copy while it runs, as from a mirror port. Its answer is dropped. */
  mirror?: string;
  quota?: Quota;
  socket?: SocketOptions<z.output<Input>>;
  http?: HttpOptions;
}

/** Something that the server sends unasked. It can be lost; a `resync` then follows. */
export interface PushSpec<Body extends z.ZodType = z.ZodType> {
  summary: string;
  body: Body;
  /**
   * Set where the push carries a feed: a snapshot, then numbered differences. `open` names the event that answers
   * an opening with a snapshot, which may wait `waitMs` for company, and `end` is pushed when the feed stops.
   */
  feed?: { open: string; waitMs: number; end: z.input<Body> };
}

/** A message between processes, published on a topic. It can be lost; the bus then reports a break. */
export interface NoticeSpec<Body extends z.ZodType = z.ZodType> {
  summary: string;
  body: Body;
}

/** Infers an event's input type for its own `key`, `replay` and `variant`, and keeps `anonymous` in its type. */
export function event<Input extends z.ZodType, Reply extends z.ZodType, Anonymous extends true | undefined = undefined>(
  spec: EventSpec<Input, Reply> & { anonymous?: Anonymous },
): EventSpec<Input, Reply> & { anonymous?: NoInfer<Anonymous> } {
  return spec;
}
