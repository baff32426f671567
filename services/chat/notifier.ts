import type { Stamp } from '../../protocol/stamp.ts';
import type { Notification } from '../../protocol/subjects/push.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import type { Draft } from './conversations.ts';

/** A locked phone's socket lingers, so only a visible page's word counts as someone being there. */
const CONFIRM_WITHIN_MS = 5000;
const PREVIEW_CODE_POINTS = 140;
const BATCH_SIZE = 500;

export const NOTIFIER_TICK_MS = 250;

interface Unconfirmed {
  readonly dueAt: number;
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
  /** By recipient and sender, the longest waiting first. */
  readonly #unconfirmed = new Map<string, Unconfirmed>();

  constructor(bus: Bus) {
    this.#bus = bus;
  }

  expect(sender: Stamp, draft: Draft, seq: number, isRequest: boolean): void {
    const key = `${draft.to}:${draft.from}`;
    const dueAt = this.#unconfirmed.get(key)?.dueAt ?? performance.now() + CONFIRM_WITHIN_MS;
    this.#unconfirmed.set(key, { dueAt, seq, name: sender.card.name, draft, isRequest });
  }

  /** Calls off the notification for what `sender` has sent up to `seq`. */
  confirm(recipient: string, sender: string, seq = Infinity): void {
    const key = `${recipient}:${sender}`;
    const waiting = this.#unconfirmed.get(key);
    if (waiting && waiting.seq <= seq) this.#unconfirmed.delete(key);
  }

  /** Calls off a notification that would quote a deleted message. */
  withdraw(recipient: string, sender: string, seq: number): void {
    const key = `${recipient}:${sender}`;
    if (this.#unconfirmed.get(key)?.seq === seq) this.#unconfirmed.delete(key);
  }

  /** Sends those that are due by then. A notification is a courtesy: one that fails is not tried again. */
  async send(by = performance.now()): Promise<void> {
    const due = [];
    for (const [key, waiting] of this.#unconfirmed) {
      if (waiting.dueAt > by) break;
      this.#unconfirmed.delete(key);
      due.push({ user: waiting.draft.to, notification: notificationOf(waiting) });
    }
    const requests = [];
    while (due.length > 0)
      requests.push(this.#bus.request('push:notify', { notifications: due.splice(0, BATCH_SIZE) }));
    await Promise.allSettled(requests);
  }
}
