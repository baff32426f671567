import type { Redis } from 'ioredis';
import type { Socket } from 'socket.io';
import { chatRefusals, conversationId, type Message } from '../../../protocol/subjects/chat.ts';
import { answer, type User } from './parts.ts';

/** With the time part of its ids fixed, a stream numbers its entries 1, 2, 3. */
const ID_PREFIX = '0-';

/** A message is on disk before it is pushed or acknowledged. There is no consent, blocking or check for repeats. */
export function serveChat(socket: Socket, { id: from }: User, store: Redis, users: ReadonlyMap<string, User>): void {
  answer(socket, 'chat:send', async ({ to, clientId, text }) => {
    if (!users.has(to)) throw chatRefusals.no_such_person();
    const at = Date.now();
    const fields = ['from', from, 'clientId', clientId, 'text', text, 'at', at];
    const entry = await store.xadd(`chat:${conversationId(from, to)}`, `${ID_PREFIX}*`, ...fields);
    const message: Message = { seq: Number(entry!.slice(ID_PREFIX.length)), from, to, clientId, text, at };
    socket.nsp.to([from, to]).emit('chat:message', message);
    return { message };
  });
}
