import type { Conversation } from '../../protocol/subjects/chat.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import type { KeyedQueue } from '../../runtime/keyed-queue.ts';
import { assertUnblocked, type Pair, type State } from './conversation.ts';
import type { Conversations } from './conversations.ts';
import type { Lists } from './lists.ts';
import type { Notifier } from './notifier.ts';

/** What the chat service's handlers share. */
export interface Parts {
  bus: Bus;
  conversations: Conversations;
  lists: Lists;
  notifier: Notifier;
  /** By conversation: whatever changes one, and its people's lists with it, waits for its turn here. */
  turns: KeyedQueue;
}

export type Person = NonNullable<Conversation['person']>;

/** Those of these users who exist, by id. To someone in `space`, nobody outside it does. */
export async function peopleOf(bus: Bus, users: string[], space?: string): Promise<Map<string, Person>> {
  const { cards } = users.length > 0 ? await bus.request('user:cards', { users, space }) : { cards: [] };
  return new Map(cards.map((person) => [person.id, person]));
}

/** Tells both people's devices to read the conversation again. */
export function announceChange({ bus }: Parts, { me, them }: Pair): void {
  bus.push([me], 'chat:changed', { with: them });
  bus.push([them], 'chat:changed', { with: me });
}

/** The conversation with someone, or the refusal that a block between the two calls for. */
export async function unblockedState({ conversations }: Parts, pair: Pair): Promise<State> {
  const state = await conversations.state(pair);
  assertUnblocked(state);
  return state;
}
