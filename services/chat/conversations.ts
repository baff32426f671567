import { REQUEST_TEXTS } from '../../protocol/limits.ts';
import type { Message } from '../../protocol/subjects/chat.ts';
import { busyScript } from '../../runtime/busy-script.ts';
import { script, type RedisClient } from '../../runtime/redis.ts';
import type { Pair, Side, State } from './conversation.ts';
import eraseLua from './erase.lua';
import raiseLua from './raise.lua';
import readStateLua from './read-state.lua';
import sendLua from './send.lua';
import switchLua from './switch.lua';

const SHARED_FIELDS = ['seq', 'opener', 'accepted', 'declined'];
const SIDE_FIELDS = ['blocks', 'gone', 'muted', 'read', 'delivered', 'cleared'];
const STATE_FIELDS = [...SHARED_FIELDS, ...[0, 1].flatMap((side) => SIDE_FIELDS.map((field) => field + side))];
const ERASE_STRETCH = 500;

export type Standing = 'first' | 'request' | 'declined' | 'accepting' | 'open' | 'muted';

export type Commit =
  | [outcome: 'stored', standing: Standing, seq: number]
  | [outcome: 'repeat', standing: Standing, json: string]
  | [outcome: 'prepare', standing: Standing]
  | [outcome: 'you_blocked' | 'no_such_person' | 'awaiting_consent' | 'no_such_message'];

export type Draft = Omit<Message, 'seq'>;

const send = busyScript<Commit>(sendLua);
const readState = busyScript<(string | null)[]>(readStateLua);
const raise = busyScript<0 | 1>(raiseLua);
const erase = script<'removed' | 'done' | 'more'>(eraseLua);
export const setSwitch = script<null>(switchLua);

/** A message's JSON after its `seq`. `erase.lua` relies on the order of the fields up to `text`. */
export function encodeDraft({ from, to, at, clientId, text, media, replyTo, deleted }: Draft): string {
  return `,${JSON.stringify({ from, to, at, clientId, text, media, replyTo, deleted }).slice(1)}`;
}

export function encodeMessage(seq: number, draftJson: string): string {
  return `{"seq":${seq}${draftJson}`;
}

/**
 * Each conversation is one hash in the store: its state, its messages by `seq`, and their `seq` by client id. Consent
 * is therefore checked in the step that stores a message, and no read costs more as a conversation grows.
 */
export class Conversations {
  readonly #store: RedisClient;

  constructor(store: RedisClient) {
    this.#store = store;
  }

  /** `prepared` is the standing that an earlier attempt asked to be prepared for. */
  commit(pair: Pair, draft: Draft, draftJson: string, hasPhoto: boolean, prepared?: Standing): Promise<Commit> {
    const { clientId, at, replyTo = 0 } = draft;
    const values = [
      pair.side,
      JSON.stringify(clientId),
      draftJson,
      at,
      prepared ?? '',
      hasPhoto ? 1 : 0,
      replyTo,
      REQUEST_TEXTS,
    ];
    return send(this.#store, [pair.key], values);
  }

  async state(pair: Pair): Promise<State> {
    const values = await readState(this.#store, [pair.key], STATE_FIELDS);
    const [seq, opener, accepted, declined] = values;
    const sideOf = (side: number): Side => {
      const [blocks, gone, muted, read, delivered, cleared] = values.slice(
        SHARED_FIELDS.length + side * SIDE_FIELDS.length,
      );
      return {
        opened: opener === String(side),
        blocks: blocks === '1',
        gone: gone === '1',
        muted: muted === '1',
        read: Number(read),
        delivered: Number(delivered),
        cleared: Number(cleared),
      };
    };
    const last = values[STATE_FIELDS.length];
    return {
      seq: Number(seq),
      accepted: accepted === '1',
      declined: declined === '1',
      last: last ? (JSON.parse(last) as Message) : undefined,
      mine: sideOf(pair.side),
      theirs: sideOf(1 - pair.side),
    };
  }

  /** The JSON of the messages from `first` to `last`. */
  async messages(pair: Pair, first: number, last: number): Promise<string[]> {
    if (first > last) return [];
    const numbers = Array.from({ length: last - first + 1 }, (_, index) => String(first + index));
    return (await this.#store.hmget(pair.key, ...numbers)).filter((json) => json !== null);
  }

  async empty(pair: Pair, { seq, from, to, at, clientId }: Message): Promise<void> {
    const draftJson = encodeDraft({ from, to, at, clientId, text: '', deleted: true });
    await this.#store.hset(pair.key, seq, encodeMessage(seq, draftJson));
  }

  /** Says whether the mark moved. */
  async raise(pair: Pair, mark: 'read' | 'delivered' | 'cleared', seq: number): Promise<boolean> {
    return (await raise(this.#store, [pair.key], [mark + pair.side, seq])) === 1;
  }

  async turn(pair: Pair, setting: 'blocks' | 'muted', on: boolean, issuedAt: number): Promise<void> {
    await setSwitch(this.#store, [pair.key], [setting + pair.side, on ? 1 : 0, issuedAt]);
  }

  /** Neither answer is ever taken back, and accepting outweighs declining. */
  async answer(pair: Pair, answer: 'accepted' | 'declined'): Promise<void> {
    await this.#store.hset(pair.key, answer, 1);
  }

  /** Makes the next message write both inboxes again. */
  async expireHints(pair: Pair): Promise<void> {
    await this.#store.hdel(pair.key, 'hintedAt');
  }

  eraseSome(pair: Pair): Promise<'removed' | 'done' | 'more'> {
    return erase(this.#store, [pair.key], [pair.side, pair.me, ERASE_STRETCH]);
  }
}
