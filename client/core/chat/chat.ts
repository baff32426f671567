import type { Push, Reply } from '../../../protocol/catalog.ts';
import type { Message } from '../../../protocol/subjects/chat.ts';
import type { Channel } from '../connection.ts';
import type { Device } from '../device.ts';
import type { Platform } from '../platform.ts';
import { Store } from '../store.ts';
import { Conversations } from './conversations.ts';
import { Drafts } from './drafts.ts';
import { Folder } from './folder.ts';
import { Marks } from './marks.ts';
import { emptied, latestSeq } from './messages.ts';
import { Outbox, type Draft, type OutboxParts } from './outbox.ts';
import { Thread } from './thread.ts';
import { Typing } from './typing.ts';

/** Conversations that reopen at once, offline too. */
const THREADS_KEPT = 20;
const ARRIVAL_SHOWN_MS = 5000;
/** Past this, requests go unmarked. They share one notification, so little is lost. */
const REQUEST_MARKS_PER_MINUTE = 10;

interface ChatState {
  /** How many requests wait. */
  requests: number;
  paused: boolean;
  /** How many conversations that are not muted have unread messages. */
  unread: number;
  /** The message to announce just now. */
  arrival?: { message: Message; isRequest: boolean };
}

/** Routes what the server pushes to the parts that show it, and carries out what the user asks for. */
export class Chat extends Store<ChatState> {
  readonly conversations: Conversations;
  readonly chats: Folder;
  readonly requests: Folder;
  readonly outbox: Outbox;
  readonly typing: Typing;
  readonly drafts: Drafts;
  private readonly channel: Channel;
  private readonly platform: Platform;
  private readonly marks: Marks;
  /** The last opened comes last. */
  private readonly threads = new Map<string, Thread>();
  /** Those whose next message has been announced as a request. */
  private readonly requesters = new Set<string>();
  private requestMarks = 0;
  private current: Thread | undefined;
  private user: string | undefined;
  private arrivalTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(parts: OutboxParts, device: Device) {
    super({ requests: 0, paused: false, unread: 0 });
    const { channel } = parts;
    this.channel = channel;
    this.platform = parts.platform;
    this.conversations = new Conversations(channel);
    const owner = {
      onPage: (page: Reply<'chat:inbox'>) => this.onPage(page),
      isOpen: (other: string) => this.current?.other === other,
    };
    this.chats = new Folder('chats', channel, this.conversations, owner);
    this.requests = new Folder('requests', channel, this.conversations, owner);
    this.outbox = new Outbox(parts, (message) => this.onMessage(message));
    this.typing = new Typing(channel);
    this.drafts = new Drafts(device);
    this.marks = new Marks(channel);

    this.conversations.subscribe(() => {
      this.current?.follow();
      this.set({ unread: this.chats.state.conversations.filter(({ unread, muted }) => unread && !muted).length });
    });
    channel.subscribe(() => channel.state.status === 'online' && this.catchUp());
    channel.on('resync', () => this.catchUp());
    channel.on('chat:message', (message) => this.onMessage(message));
    channel.on('chat:request', (request) => this.onRequest(request));
    channel.on('chat:changed', ({ with: other }) => (other ? this.onChanged(other) : this.catchUp()));
    channel.on('chat:deleted', ({ with: other, seq }) => this.onDeleted(other, seq));
    channel.on('chat:marked', ({ with: other, by, delivered, read }) =>
      this.conversations.amend(other, by === other ? { theirDelivered: delivered, theirRead: read } : { read }),
    );
  }

  start(user: string): void {
    if (this.user) return;
    this.user = user;
    this.chats.watch(true);
    void this.outbox.start(user).then(() => {
      // The inbox does not list a conversation whose first message is still unsent.
      for (const { to } of this.outbox.state.unsent) this.conversations.doubt(to);
    });
  }

  /** Puts a conversation on screen, in place of any other. */
  open(other: string): Thread {
    this.current?.close();
    const thread = this.threads.get(other) ?? new Thread(other, this.channel, this.conversations);
    this.threads.delete(other);
    this.threads.set(other, thread);
    if (this.threads.size > THREADS_KEPT) this.threads.delete(this.threads.keys().next().value!);
    this.current = thread;
    this.conversations.doubt(other);
    thread.open();
    return thread;
  }

  close(thread: Thread): void {
    thread.close();
    if (this.current === thread) this.current = undefined;
  }

  send(to: string, draft: Draft): void {
    this.outbox.add(to, draft);
    this.typing.sent();
    this.threads.get(to)?.jumpToLatest();
  }

  /** The message `seq` is in view. */
  read(other: string, seq: number): void {
    if (!this.platform.isVisible() || seq <= (this.conversations.get(other)?.read ?? Infinity)) return;
    this.conversations.amend(other, { read: seq });
    this.marks.add(other, 'read', seq);
  }

  async accept(other: string): Promise<void> {
    await this.channel.request('chat:accept', { with: other });
    this.onChanged(other);
    this.conversations.amend(other, { status: 'accepted' });
  }

  /** Deletes a conversation for the user alone, which declines a request. */
  async clear(other: string): Promise<void> {
    const conversation = this.conversations.get(other);
    await this.channel.request('chat:clear', { with: other });
    this.onChanged(other);
    if (conversation) this.conversations.amend(other, { cleared: latestSeq(conversation) });
    this.forgetUnsent(other);
  }

  async declineAll(): Promise<void> {
    for (let left = Infinity; left > 0;) {
      ({ left } = await this.channel.request('chat:declineAll', {}));
      this.set({ requests: left });
    }
    const declined = this.requests.state.conversations.map((request) => request.with);
    this.conversations.learn([], declined);
    this.catchUp();
  }

  async pause(paused: boolean): Promise<void> {
    await this.channel.request('chat:pause', { paused });
    this.set({ paused });
  }

  async mute(other: string, muted: boolean): Promise<void> {
    await this.channel.request('chat:mute', { with: other, muted });
    this.conversations.amend(other, { muted });
  }

  async deleteMessage(other: string, seq: number): Promise<void> {
    await this.channel.request('chat:delete', { with: other, seq });
    this.onDeleted(other, seq);
  }

  async block(other: string): Promise<void> {
    await this.channel.request('user:block', { id: other });
    this.onChanged(other);
    this.conversations.learn([], [other]);
    this.forgetUnsent(other);
  }

  async unblock(other: string): Promise<void> {
    await this.channel.request('user:unblock', { id: other });
    this.conversations.doubt(other);
    this.onChanged(other);
  }

  private forgetUnsent(other: string): void {
    this.outbox.removeAll(other);
    this.drafts.write(other, '');
  }

  private catchUp(): void {
    this.chats.refresh();
    this.requests.refresh();
    for (const thread of this.threads.values()) thread.doubt();
    if (this.current) this.conversations.doubt(this.current.other);
  }

  private onPage({ conversations, requests, paused }: Reply<'chat:inbox'>): void {
    this.set({ requests, paused });
    for (const { with: other, status, unread, last } of conversations)
      if (status === 'accepted' && unread > 0 && last) this.marks.add(other, 'delivered', last.seq);
  }

  private onRequest({ with: other, requests }: Push<'chat:request'>): void {
    this.requesters.add(other);
    this.set({ requests });
    this.requests.refresh();
  }

  private onChanged(other: string): void {
    const status = this.conversations.get(other)?.status;
    if (status || this.current?.other === other) this.conversations.doubt(other);
    // A deleted account takes its messages with it.
    this.threads.get(other)?.doubt();
    // Any page of the inbox says how many requests wait.
    if (status !== 'accepted') this.chats.refresh();
    if (!status) this.requests.refresh();
  }

  private onDeleted(other: string, seq: number): void {
    this.threads.get(other)?.erase(seq);
    const last = this.conversations.get(other)?.last;
    if (last?.seq === seq) this.conversations.amend(other, { last: emptied(last) });
    if (this.state.arrival?.message.from === other) this.set({ arrival: undefined });
  }

  private onMessage(message: Message): void {
    const isOwn = message.from === this.user;
    const other = isOwn ? message.to : message.from;
    const known = this.conversations.get(other);
    const isRequest = !isOwn && this.requesters.delete(other);
    if (isOwn) this.outbox.remove(message.clientId);
    this.threads.get(other)?.take(message);
    if (known && message.seq <= latestSeq(known)) return;

    const spent = isOwn && known?.textsLeft ? { textsLeft: known.textsLeft - 1 } : {};
    const status = isRequest ? { status: 'received' as const } : {};
    this.conversations.amend(other, { last: message, ...spent, ...status });
    if (!isRequest && known?.status !== 'accepted') this.conversations.doubt(other);
    if (isOwn && known?.status === 'received') this.chats.refresh();
    if (isOwn) return;

    this.typing.stop(other);
    if (!isRequest || this.mayMarkRequest())
      this.marks.add(other, this.platform.isVisible() ? 'seen' : 'delivered', message.seq);
    if (!known?.muted && this.current?.other !== other) this.announce(message, isRequest);
  }

  private mayMarkRequest(): boolean {
    if (this.requestMarks === 0) setTimeout(() => (this.requestMarks = 0), 60_000);
    return ++this.requestMarks <= REQUEST_MARKS_PER_MINUTE;
  }

  private announce(message: Message, isRequest: boolean): void {
    // A stream of requests neither replaces a real message nor keeps the announcement up.
    if (isRequest && this.state.arrival) return;
    clearTimeout(this.arrivalTimer);
    this.set({ arrival: { message, isRequest } });
    this.arrivalTimer = setTimeout(() => this.set({ arrival: undefined }), ARRIVAL_SHOWN_MS);
  }
}
