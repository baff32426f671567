import type { Reply } from '../../../protocol/catalog.ts';
import type { ErrorBody } from '../../../protocol/errors.ts';
import type { Conversation } from '../../../protocol/subjects/chat.ts';
import type { Channel } from '../connection.ts';
import { Reconciler } from '../reconciler.ts';
import { Store } from '../store.ts';
import type { Conversations } from './conversations.ts';

/** However much happens, a folder is read again at most this often. */
export const REFRESH_GAP_MS = 1000;
/** A list that was scrolled further is cut back to this, and pages in again. */
const MOST_PAGES_REFRESHED = 5;

export type FolderName = 'chats' | 'requests';

interface FolderState {
  /** The latest first. */
  conversations: Conversation[];
  loaded: boolean;
  /** Set while there are more pages. */
  cursor?: string;
  failure?: ErrorBody;
}

interface FolderOwner {
  onPage(page: Reply<'chat:inbox'>): void;
  /** An open conversation is kept, though no page names it. */
  isOpen(other: string): boolean;
}

/** One of the inbox's two lists. It is a view of the known conversations, and pages more of them in. */
export class Folder extends Store<FolderState> {
  private readonly name: FolderName;
  private readonly channel: Channel;
  private readonly all: Conversations;
  private readonly owner: FolderOwner;
  private pages = 1;
  private stale = true;
  private wantsMore = false;
  private watched = false;
  private resting = false;
  private readonly reconciler = new Reconciler(
    () => this.next(),
    (failure) => this.set({ failure }),
  );

  constructor(name: FolderName, channel: Channel, all: Conversations, owner: FolderOwner) {
    super({ conversations: [], loaded: false });
    this.name = name;
    this.channel = channel;
    this.all = all;
    this.owner = owner;
    all.subscribe(() => this.list());
  }

  /** A folder that nobody watches asks the server for nothing. */
  watch(watched: boolean): void {
    this.watched = watched;
    this.reconciler.poke();
  }

  refresh(): void {
    this.stale = true;
    this.reconciler.poke();
  }

  more(): void {
    this.wantsMore = true;
    this.reconciler.poke();
  }

  private list(): void {
    const conversations = Array.from(this.all.state.known.values())
      .filter(({ status, last }) => last && (status === 'received') === (this.name === 'requests'))
      .sort((a, b) => b.last!.at - a.last!.at);
    this.set({ conversations });
  }

  private next(): Promise<void> | undefined {
    if (!this.watched || this.channel.state.status !== 'online') return undefined;
    if (this.stale && !this.resting) return this.readAgain();
    return this.wantsMore && this.state.cursor ? this.readMore() : undefined;
  }

  private async readPage(cursor: string | undefined): Promise<Reply<'chat:inbox'>> {
    const page = await this.channel.request('chat:inbox', { folder: this.name, cursor });
    this.all.learn(page.conversations);
    this.owner.onPage(page);
    return page;
  }

  private async readMore(): Promise<void> {
    const { cursor } = await this.readPage(this.state.cursor);
    this.pages++;
    this.wantsMore = false;
    this.set({ cursor });
  }

  private async readAgain(): Promise<void> {
    const before = this.state.conversations;
    const listed = new Set<string>();
    let cursor: string | undefined;
    this.stale = false;
    this.pages = Math.min(this.pages, MOST_PAGES_REFRESHED);
    try {
      for (let count = 0; count === 0 || (cursor && count < this.pages); count++) {
        const page = await this.readPage(cursor);
        for (const conversation of page.conversations) listed.add(conversation.with);
        cursor = page.cursor;
      }
    } catch (error) {
      this.stale = true;
      throw error;
    }
    // One that changed meanwhile is newer than these pages.
    const gone = before.filter((old) => !listed.has(old.with) && this.all.get(old.with) === old).map((old) => old.with);
    this.all.learn(
      [],
      gone.filter((other) => !this.owner.isOpen(other)),
    );
    this.set({ loaded: true, cursor });
    this.resting = true;
    setTimeout(() => {
      this.resting = false;
      this.reconciler.poke();
    }, REFRESH_GAP_MS);
  }
}
