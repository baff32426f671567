import type { Notification } from '../../protocol/subjects/push.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import type { Pair } from './conversation.ts';
import type { Draft } from './conversations.ts';

/** A locked phone's socket lingers, so only a visible page's word counts as someone being there. */
const CONFIRM_WITHIN_MS = 5000;
const PREVIEW_CODE_POINTS = 140;
const BATCH_SIZE = 500;

export const NOTIFIER_TICK_MS = 250;

/** The latest message of a conversation. Only it can be unconfirmed, since sending confirms all that came before. */
interface Unconfirmed {
  dueAt: number;
  seq: number;
  name: string;
  draft: Draft;
  isRequest: boolean;
}

function notificationOf({ name, draft, isRequest }: Unconfirmed): Notification {
  if (isRequest) return { kind: 'requests' };
  const start = Array.from(draft.text.slice(0, 2 * PREVIEW_CODE_POINTS)).slice(0, PREVIEW_CODE_POINTS);
  return { kind: 'message', from: draft.from, name, text: start.join(''), photo: draft.media !== undefined };
}

/** Asks for a notification where no visible page confirms a message in time. Several in a row make one. */
export class Notifier {
  readonly #bus: Bus;
  /** By conversation. Records are changed in place, since a Map that churns is hard on the garbage collector. */
  readonly #unconfirmed = new Map<string, Unconfirmed>();

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  /** `pair` is the sender's. */
  expect(pair: Pair, name: string, draft: Draft, seq: number, isRequest: boolean): void {
    const waiting = this.#unconfirmed.get(pair.id);
    const dueAt = waiting?.draft.from === pair.me ? waiting.dueAt : performance.now() + CONFIRM_WITHIN_MS;
    if (waiting) Object.assign(waiting, { dueAt, seq, name, draft, isRequest });
    else this.#unconfirmed.set(pair.id, { dueAt, seq, name, draft, isRequest });
  }

  /** Calls off the notification for what the first of the pair has been sent, up to `seq`. */
  confirm(pair: Pair, seq = Infinity): void {
    const waiting = this.#unconfirmed.get(pair.id);
    if (waiting?.draft.to === pair.me && waiting.seq <= seq) this.#unconfirmed.delete(pair.id);
  }

  /** Calls off a notification that would quote a deleted message. */
  withdraw(pair: Pair, seq: number): void {
    if (this.#unconfirmed.get(pair.id)?.seq === seq) this.#unconfirmed.delete(pair.id);
  }

  /** Sends those that are due by then. A notification is a courtesy: one that fails is not tried again. */
  async send(by = performance.now()): Promise<void> {
    const due = [];
    for (const [key, waiting] of this.#unconfirmed) {
      if (waiting.dueAt > by) continue;
      this.#unconfirmed.delete(key);
      due.push({ user: waiting.draft.to, notification: notificationOf(waiting) });
    }
    const requests = [];
    while (due.length > 0)
      requests.push(this.#bus.request('push:notify', { notifications: due.splice(0, BATCH_SIZE) }));
    await Promise.allSettled(requests);
  }
}
