import { isRetryable, type ErrorBody } from '../../../protocol/errors.ts';
import type { Message } from '../../../protocol/subjects/chat.ts';
import type { Media } from '../../../protocol/subjects/media.ts';
import type { Channel } from '../connection.ts';
import { failureOf } from '../failure.ts';
import type { Platform } from '../platform.ts';
import { Reconciler } from '../reconciler.ts';
import { Store } from '../store.ts';
import type { Shelf } from './shelf.ts';

/** A longer wait, as for a day's quota, would hold up the whole conversation without a word. */
const LONGEST_SILENT_WAIT_MS = 60_000;

export interface Draft {
  text: string;
  replyTo?: number;
  photo?: Blob;
}

export interface Unsent extends Draft {
  clientId: string;
  from: string;
  to: string;
  at: number;
  /** Set once the photo is uploaded. */
  mediaId?: string;
  /** A final refusal. The message then waits for the user, and those behind it pass. */
  failure?: ErrorBody;
}

export interface Photos {
  prepare(file: Blob): Promise<Blob>;
  upload(photo: Blob, onProgress: (share: number) => void, signal: AbortSignal): Promise<Media>;
}

export interface OutboxParts {
  channel: Channel;
  platform: Platform;
  shelf: Shelf<Unsent>;
  photos: Photos;
}

interface OutboxState {
  /** Oldest first. */
  unsent: Unsent[];
  /** From 0 to 1, by the `clientId` of each running upload. */
  progress: Record<string, number>;
}

/** `crypto.randomUUID` is missing over plain HTTP. */
function newClientId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) => word.toString(36)).join('-');
}

/**
 * Messages that the server has not yet acknowledged. Each conversation has one in flight, the oldest. Any tab may send
 * any of them, any number of times: the server stores a `clientId` once.
 */
export class Outbox extends Store<OutboxState> {
  private readonly parts: OutboxParts;
  private readonly onSent: (message: Message) => void;
  private readonly senders = new Map<string, Reconciler>();
  private readonly uploads = new Map<string, AbortController>();
  /** Those that another tab is seeing to. A hidden tab leaves them alone, or each would upload every photo. */
  private readonly foreign = new Set<string>();
  private user: string | undefined;
  private restored = false;

  constructor(parts: OutboxParts, onSent: (message: Message) => void) {
    super({ unsent: [], progress: {} });
    this.parts = parts;
    this.onSent = onSent;
    parts.channel.subscribe(() => this.flush());
    parts.platform.onVisibilityChange(() => this.flush());
    parts.shelf.onChange((clientId, message) => {
      if (message && message.from !== this.user) return;
      if (message && !this.find(clientId)) this.foreign.add(clientId);
      this.hold(clientId, message);
    });
  }

  /** Takes up what earlier pages of this user left unsent, and throws away anyone else's. */
  async start(user: string): Promise<void> {
    this.user = user;
    for (const message of await this.parts.shelf.load()) {
      if (message.from === user) this.hold(message.clientId, message);
      else this.parts.shelf.write(message.clientId, undefined);
    }
    this.restored = true;
    this.flush();
  }

  add(to: string, draft: Draft): void {
    const clientId = newClientId();
    this.save(clientId, { ...draft, clientId, from: this.user!, to, at: this.nextTime() });
  }

  /** Sends a refused message again, after those that now wait. */
  retry(clientId: string): void {
    // An upload that no message used is cleared away in time.
    this.update(clientId, { failure: undefined, mediaId: undefined, at: this.nextTime() });
  }

  /** Forgets a message, because it has arrived or the user gives it up. */
  remove(clientId: string): void {
    if (this.find(clientId)) this.save(clientId, undefined);
  }

  removeAll(to: string): void {
    for (const message of this.state.unsent) if (message.to === to) this.remove(message.clientId);
  }

  /** Times order the queue, so they rise even when the clock does not. */
  private nextTime(): number {
    return Math.max(Date.now(), (this.state.unsent.at(-1)?.at ?? 0) + 1);
  }

  private find(clientId: string): Unsent | undefined {
    return this.state.unsent.find((message) => message.clientId === clientId);
  }

  private update(clientId: string, patch: Partial<Unsent>): void {
    const message = this.find(clientId);
    if (message) this.save(clientId, { ...message, ...patch });
  }

  private save(clientId: string, message: Unsent | undefined): void {
    this.parts.shelf.write(clientId, message);
    this.hold(clientId, message);
  }

  private hold(clientId: string, message: Unsent | undefined): void {
    const others = this.state.unsent.filter((other) => other.clientId !== clientId);
    if (!message) {
      this.uploads.get(clientId)?.abort();
      this.foreign.delete(clientId);
    }
    this.set({ unsent: message ? [...others, message].sort((a, b) => a.at - b.at) : others });
    this.flush();
  }

  private flush(): void {
    for (const { to } of this.state.unsent) {
      const sender =
        this.senders.get(to) ??
        new Reconciler(
          () => this.next(to),
          // While it is retried, the bubble goes on saying "sending".
          () => undefined,
        );
      this.senders.set(to, sender);
      sender.poke();
    }
  }

  private next(to: string): Promise<void> | undefined {
    const { channel, platform } = this.parts;
    if (!this.restored || channel.state.status !== 'online') return undefined;
    const queue = this.state.unsent.filter((message) => message.to === to && !message.failure);
    const ours = platform.isVisible() || queue.some(({ clientId }) => !this.foreign.has(clientId));
    return queue[0] && ours ? this.advance(queue[0]) : undefined;
  }

  private async advance({ clientId, to, text, replyTo, photo, mediaId }: Unsent): Promise<void> {
    try {
      if (photo && !mediaId) return await this.upload(clientId, photo);
      const { message } = await this.parts.channel.request('chat:send', { to, clientId, text, replyTo, mediaId });
      this.remove(clientId);
      this.onSent(message);
    } catch (error) {
      if (!this.find(clientId)) return;
      const failure = failureOf(error);
      if (isRetryable(failure) && (failure.retryAfterMs ?? 0) <= LONGEST_SILENT_WAIT_MS) throw error;
      this.update(clientId, { failure });
    }
  }

  private async upload(clientId: string, file: Blob): Promise<void> {
    const { photos } = this.parts;
    const control = new AbortController();
    this.uploads.set(clientId, control);
    try {
      const photo = await photos.prepare(file);
      control.signal.throwIfAborted();
      const report = (share: number): void => this.set({ progress: { ...this.state.progress, [clientId]: share } });
      const media = await photos.upload(photo, report, control.signal);
      this.update(clientId, { mediaId: media.id });
    } finally {
      this.uploads.delete(clientId);
      this.set({ progress: Object.fromEntries(Object.entries(this.state.progress).filter(([id]) => id !== clientId)) });
    }
  }
}
