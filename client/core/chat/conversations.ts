import { isRetryable, type ErrorBody } from '../../../protocol/errors.ts';
import type { Conversation } from '../../../protocol/subjects/chat.ts';
import type { Channel } from '../connection.ts';
import { failureOf } from '../failure.ts';
import { Reconciler } from '../reconciler.ts';
import { Store } from '../store.ts';
import { merged } from './messages.ts';

interface ConversationsState {
  /** By the other person's id. */
  known: ReadonlyMap<string, Conversation>;
  /** Why there can be no conversation with someone: a block, or no such person. */
  closed: ReadonlyMap<string, ErrorBody>;
  failure?: ErrorBody;
}

/** Every conversation that this page has heard of, whichever screen asked for it. */
export class Conversations extends Store<ConversationsState> {
  private readonly channel: Channel;
  private readonly doubted = new Set<string>();
  private readonly reconciler = new Reconciler(
    () => {
      const [other] = this.doubted;
      return other !== undefined && this.channel.state.status === 'online' ? this.read(other) : undefined;
    },
    (failure) => this.set({ failure }),
  );

  constructor(channel: Channel) {
    super({ known: new Map(), closed: new Map() });
    this.channel = channel;
    channel.subscribe(() => this.reconciler.poke());
  }

  get(other: string): Conversation | undefined {
    return this.state.known.get(other);
  }

  /** Reads a conversation again, until the server answers. */
  doubt(other: string): void {
    this.doubted.add(other);
    this.reconciler.poke();
  }

  /** Takes in the server's word on some conversations, and forgets the `gone`. */
  learn(conversations: Conversation[], gone: string[] = []): void {
    const known = new Map(this.state.known);
    const closed = new Map(this.state.closed);
    for (const other of gone) known.delete(other);
    for (const fresh of conversations) {
      const news = { person: undefined, textsLeft: undefined, ...fresh };
      known.set(fresh.with, merged(known.get(fresh.with) ?? fresh, news));
      closed.delete(fresh.with);
    }
    this.set({ known, closed });
  }

  /** Does nothing to a conversation that is not known. */
  amend(other: string, news: Partial<Conversation>): void {
    const conversation = this.get(other);
    if (conversation) this.set({ known: new Map(this.state.known).set(other, merged(conversation, news)) });
  }

  private async read(other: string): Promise<void> {
    this.doubted.delete(other);
    try {
      this.learn([(await this.channel.request('chat:conversation', { with: other })).conversation]);
    } catch (error) {
      const failure = failureOf(error);
      if (isRetryable(failure)) {
        this.doubted.add(other);
        throw error;
      }
      this.learn([], [other]);
      this.set({ closed: new Map(this.state.closed).set(other, failure) });
    }
  }
}
