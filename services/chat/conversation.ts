import { REQUEST_TEXTS } from '../../protocol/limits.ts';
import { chatRefusals, conversationId, type Conversation, type Message } from '../../protocol/subjects/chat.ts';

/** Two people, from the standpoint of the first. In a conversation's hash, each field of one person ends in their side. */
export class Pair {
  readonly me: string;
  readonly them: string;
  readonly id: string;
  readonly side: 0 | 1;

  constructor(me: string, them: string) {
    if (me === them) throw chatRefusals.yourself();
    this.me = me;
    this.them = them;
    this.id = conversationId(me, them);
    this.side = me < them ? 0 : 1;
  }

  get key(): string {
    return `chat:{${this.id}}`;
  }

  get reversed(): Pair {
    return new Pair(this.them, this.me);
  }
}

export interface Side {
  opened: boolean;
  blocks: boolean;
  /** They have deleted their account. */
  gone: boolean;
  muted: boolean;
  read: number;
  delivered: number;
  cleared: number;
}

/** A conversation's whole state. Two people who have never met have one too, with nothing in it. */
export interface State {
  seq: number;
  accepted: boolean;
  /** Its recipient has turned the request down. Its sender is never told. */
  declined: boolean;
  last: Message | undefined;
  mine: Side;
  theirs: Side;
}

export type Folder = 'chats' | 'requests';

export function reverse(state: State): State {
  return { ...state, mine: state.theirs, theirs: state.mine };
}

/** Someone who is blocked learns no more than if the other did not exist. */
export function assertUnblocked({ mine, theirs }: State): void {
  if (mine.blocks) throw chatRefusals.you_blocked();
  if (theirs.blocks) throw chatRefusals.no_such_person();
}

/** History starts after this `seq`. */
export function clearedUpTo({ seq, accepted, declined, mine }: State): number {
  return declined && !accepted && !mine.opened ? seq : mine.cleared;
}

/** Where the conversation is listed, if anywhere. */
export function folderOf(state: State): Folder | undefined {
  const { seq, accepted, mine, theirs } = state;
  if (mine.blocks || theirs.blocks || mine.gone || seq <= clearedUpTo(state)) return undefined;
  return accepted || mine.opened ? 'chats' : 'requests';
}

export function describe(pair: Pair, state: State, person: Conversation['person']): Conversation {
  const { seq, accepted, mine, theirs } = state;
  const cleared = clearedUpTo(state);
  const read = Math.max(mine.read, cleared);
  const unanswered = mine.opened ? 'sent' : seq > cleared ? 'received' : 'new';
  return {
    with: pair.them,
    person,
    status: accepted ? 'accepted' : unanswered,
    textsLeft: accepted || theirs.opened ? undefined : REQUEST_TEXTS - seq,
    last: seq > cleared ? state.last : undefined,
    read,
    // Sending marks all before it as read, so whatever follows the mark is theirs.
    unread: seq - read,
    muted: mine.muted,
    cleared,
    theirDelivered: accepted ? Math.max(theirs.delivered, theirs.read) : 0,
    theirRead: accepted ? theirs.read : 0,
  };
}
