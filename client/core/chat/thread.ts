import type { Sent } from '../../../protocol/catalog.ts';
import type { ErrorBody } from '../../../protocol/errors.ts';
import { HISTORY_DEFAULT_LIMIT as PAGE, HISTORY_MAX_LIMIT } from '../../../protocol/limits.ts';
import type { Conversation, Message } from '../../../protocol/subjects/chat.ts';
import type { Channel } from '../connection.ts';
import { Reconciler } from '../reconciler.ts';
import { Store } from '../store.ts';
import type { Conversations } from './conversations.ts';
import { emptied, latestSeq } from './messages.ts';

/** The most messages held at once. Paging one way drops from the other end, so a long history costs no more. */
export const WINDOW = 3 * PAGE;

/** Where the view is to scroll. A new object asks again. */
export interface Landing {
  at: 'latest' | 'unread' | 'quoted';
  seq: number;
}

interface ThreadState {
  /** A stretch of the history, without holes. */
  messages: Message[];
  /** The originals of replies, where they lie outside `messages`. One that is gone is held as undefined. */
  quoted: ReadonlyMap<number, Message | undefined>;
  loaded: boolean;
  landing?: Landing;
  failure?: ErrorBody;
}

/** The messages of one conversation that are on screen or near it. */
export class Thread extends Store<ThreadState> {
  readonly other: string;
  /** Whether the reader is at the very end, so that old messages can make way for new ones. */
  following = false;
  private readonly channel: Channel;
  private readonly conversations: Conversations;
  /** A page that was on its way may still hold their text. */
  private readonly deleted = new Set<number>();
  private goal: Landing | undefined;
  private wanted: 'older' | 'newer' | undefined;
  private stale = false;
  private isOpen = false;
  /** Where the server had no more to give, whatever the conversation says. */
  private floor = 0;
  private exhaustedAt = 0;
  private readonly reconciler = new Reconciler(
    () => this.next(),
    (failure) => this.set({ failure }),
  );

  constructor(other: string, channel: Channel, conversations: Conversations) {
    super({ messages: [], quoted: new Map(), loaded: false });
    this.other = other;
    this.channel = channel;
    this.conversations = conversations;
  }

  get conversation(): Conversation | undefined {
    return this.conversations.get(this.other);
  }

  get hasOlder(): boolean {
    return this.first > Math.max(this.floor, this.conversation?.cleared ?? 0) + 1;
  }

  get hasNewer(): boolean {
    return this.latest > Math.max(this.last, this.exhaustedAt);
  }

  private get first(): number {
    return this.state.messages[0]?.seq ?? 0;
  }

  private get last(): number {
    return this.state.messages.at(-1)?.seq ?? this.conversation?.cleared ?? 0;
  }

  private get latest(): number {
    return this.conversation ? latestSeq(this.conversation) : 0;
  }

  /** Lands on the first unread message, or else at the end. */
  open(): void {
    this.isOpen = true;
    this.set({ landing: undefined });
    this.follow();
  }

  close(): void {
    this.isOpen = this.following = false;
    this.goal = this.wanted = undefined;
  }

  /** Call it whenever the conversation has changed. */
  follow(): void {
    const { conversation } = this;
    if (!conversation) return;
    if (this.first > 0 && this.first <= conversation.cleared)
      this.set({ messages: this.state.messages.filter(({ seq }) => seq > conversation.cleared), quoted: new Map() });
    if (this.isOpen && !this.state.landing && !this.goal) {
      if (conversation.unread > 0) this.jump({ at: 'unread', seq: conversation.read + 1 });
      else this.jumpToLatest();
    }
    this.reconciler.poke();
  }

  find(seq: number): Message | undefined {
    return this.state.messages[seq - this.first] ?? this.state.quoted.get(seq);
  }

  page(direction: 'older' | 'newer'): void {
    this.wanted = direction;
    this.reconciler.poke();
  }

  jumpToLatest(): void {
    this.jump({ at: 'latest', seq: this.latest });
  }

  jump(landing: Landing): void {
    const isHeld = this.state.loaded && landing.seq >= this.first && landing.seq <= this.last;
    this.wanted = undefined;
    this.goal = isHeld ? undefined : landing;
    if (isHeld) this.set({ landing });
    this.reconciler.poke();
  }

  /** Something may have been missed, such as a deletion. */
  doubt(): void {
    this.stale = true;
    this.reconciler.poke();
  }

  /** A message that does not follow on is left for the catch-up, which the conversation's `last` sets off. */
  take(message: Message): void {
    const { loaded, messages } = this.state;
    const hasRoom = this.following || !this.isOpen || messages.length < WINDOW;
    if (loaded && hasRoom && message.seq === this.last + 1)
      this.set({ messages: [...messages, message].slice(-WINDOW) });
  }

  erase(seq: number): void {
    this.deleted.add(seq);
    const quoted = this.state.quoted.get(seq);
    this.set({
      messages: this.state.messages.map((message) => this.censored(message)),
      ...(quoted && { quoted: new Map(this.state.quoted).set(seq, emptied(quoted)) }),
    });
  }

  private censored(message: Message): Message {
    return this.deleted.has(message.seq) && !message.deleted ? emptied(message) : message;
  }

  private next(): Promise<void> | undefined {
    if (!this.isOpen || !this.conversation || this.channel.state.status !== 'online') return undefined;
    if (this.following && this.latest - this.last > PAGE) this.goal ??= { at: 'latest', seq: this.latest };
    if (this.goal) return this.readAround(this.goal);
    if (this.stale) return this.readAgain();
    if (this.wanted === 'older' && this.hasOlder) return this.readOlder();
    const isWanted = this.wanted === 'newer' || this.following || this.state.messages.length <= WINDOW - PAGE;
    if (isWanted && this.hasNewer) return this.readNewer();
    this.wanted = undefined;
    return this.readQuoted();
  }

  private async read(range: Omit<Sent<'chat:history'>, 'with'>): Promise<Message[]> {
    try {
      const { messages } = await this.channel.request('chat:history', { with: this.other, ...range });
      const cleared = this.conversation?.cleared ?? 0;
      return messages.filter(({ seq }) => seq > cleared).map((message) => this.censored(message));
    } catch (error) {
      this.stale = true;
      throw error;
    }
  }

  private async readAround(goal: Landing): Promise<void> {
    const range = goal.at === 'latest' ? {} : { after: Math.max(0, goal.seq - 1 - PAGE), limit: 2 * PAGE };
    const messages = await this.read(range);
    if (this.goal !== goal) return;
    this.goal = this.wanted = undefined;
    this.following = false;
    this.set({ messages, loaded: true, landing: goal });
  }

  private async readAgain(): Promise<void> {
    this.stale = false;
    const { length } = this.state.messages;
    if (length === 0) return;
    const fresh = new Map((await this.read({ after: this.first - 1, limit: length })).map((one) => [one.seq, one]));
    this.set({ messages: this.state.messages.map((old) => fresh.get(old.seq) ?? old), quoted: new Map() });
  }

  private async readOlder(): Promise<void> {
    const { first } = this;
    const older = await this.read({ before: first });
    this.wanted = undefined;
    if (older.length === 0) this.floor = first - 1;
    const joins = first === this.first;
    if (joins) this.set({ messages: [...older, ...this.state.messages].slice(0, WINDOW) });
  }

  private async readNewer(): Promise<void> {
    const { latest } = this;
    const page = await this.read({ after: this.last });
    this.wanted = undefined;
    if (page.length === 0) this.exhaustedAt = latest;
    const newer = page.filter(({ seq }) => seq > this.last);
    this.set({ messages: [...this.state.messages, ...newer].slice(-WINDOW) });
  }

  private readQuoted(): Promise<void> | undefined {
    const missing = this.state.messages
      .flatMap(({ replyTo }) => replyTo ?? [])
      .filter((seq) => seq < this.first && !this.state.quoted.has(seq));
    if (missing.length === 0) return undefined;
    const after = Math.min(...missing) - 1;
    const batch = missing.filter((seq) => seq <= after + HISTORY_MAX_LIMIT);
    return this.read({ after, limit: Math.max(...batch) - after }).then((messages) => {
      const found = batch.map((seq) => [seq, messages.find((message) => message.seq === seq)] as const);
      this.set({ quoted: new Map([...this.state.quoted, ...found]) });
    });
  }
}
