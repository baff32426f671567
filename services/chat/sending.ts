import type { Input } from '../../protocol/catalog.ts';
import type { Stamp } from '../../protocol/stamp.ts';
import { chatRefusals } from '../../protocol/subjects/chat.ts';
import { Encoded } from '../../runtime/bus/handlers.ts';
import { Pair, type Folder } from './conversation.ts';
import { encodeDraft, encodeMessage, type Commit, type Draft, type Standing } from './conversations.ts';
import { announceChange, peopleOf, type Parts } from './parts.ts';

const RECIPIENTS_FOLDER: Record<Standing, Folder | undefined> = {
  first: 'requests',
  request: 'requests',
  declined: undefined,
  accepting: 'chats',
  open: 'chats',
  muted: 'chats',
};

interface Outgoing {
  pair: Pair;
  caller: Stamp;
  mediaId: string | undefined;
  draft: Draft;
  draftJson: string;
  resolve(reply: Encoded): void;
  reject(error: unknown): void;
}

/** Stores messages and announces them. Those of one conversation are numbered in the order that they came. */
export class Sending {
  readonly #parts: Parts;
  /** By conversation: texts that wait for their turn, and will then share one write to disk. */
  readonly #gathering = new Map<string, Outgoing[]>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  send({ to, clientId, text, mediaId, replyTo }: Input<'chat:send'>, caller: Stamp): Promise<Encoded> {
    const { bus, turns } = this.#parts;
    const pair = new Pair(caller.user, to);
    const draft = { from: caller.user, to, at: Math.floor(bus.clock.nowMs()), clientId, text, replyTo };
    return new Promise((resolve, reject) => {
      const outgoing = { pair, caller, mediaId, draft, draftJson: encodeDraft(draft), resolve, reject };
      const gathered = this.#gathering.get(pair.id);
      if (gathered && mediaId === undefined) return void gathered.push(outgoing);
      const batch = [outgoing];
      if (mediaId === undefined && turns.isBusy(pair.id)) this.#gathering.set(pair.id, batch);
      else if (gathered) this.#gathering.delete(pair.id);
      void turns.run(pair.id, () => {
        if (this.#gathering.get(pair.id) === batch) this.#gathering.delete(pair.id);
        return this.#deliverAll(batch);
      });
    });
  }

  /** The usual case takes one trip to the store. What needs preparing goes alone, and the rest try again behind it. */
  async #deliverAll(all: Outgoing[]): Promise<void> {
    let batch = all;
    try {
      while (batch.length > 0) {
        const commits = await Promise.all(batch.map((outgoing) => this.#commit(outgoing)));
        const index = commits.findIndex(([outcome]) => outcome === 'prepare');
        const [first, ...rest] = batch.filter((outgoing, at) => !this.#settle(outgoing, commits[at]!));
        batch = rest;
        if (first && !(await this.#deliverPrepared(first, commits[index]!))) {
          // The rest will most likely be refused as well, and trying all of them after each would take N² steps.
          for (const outgoing of batch.splice(0)) await this.#deliverAll([outgoing]);
        }
      }
    } catch (error) {
      for (const outgoing of all) outgoing.reject(error);
    }
  }

  /** False where it could not be prepared. */
  async #deliverPrepared(outgoing: Outgoing, commit: Commit): Promise<boolean> {
    while (commit[0] === 'prepare') {
      try {
        await this.#prepare(outgoing, commit[1]);
      } catch (error) {
        outgoing.reject(error);
        return false;
      }
      commit = await this.#commit(outgoing, commit[1]);
    }
    if (commit[1] === 'first' || commit[1] === 'request') {
      const { bus, lists } = this.#parts;
      const { me, them } = outgoing.pair;
      bus.push([them], 'chat:request', { with: me, requests: await lists.count(them, 'requests') });
    }
    return this.#settle(outgoing, commit);
  }

  #commit({ pair, draft, draftJson, mediaId }: Outgoing, prepared?: Standing): Promise<Commit> {
    return this.#parts.conversations.commit(pair, draft, draftJson, mediaId !== undefined, prepared);
  }

  /** Everything outside the conversation's hash slot comes before the commit, and is harmless without it. */
  async #prepare(outgoing: Outgoing, standing: Standing): Promise<void> {
    const { bus, lists } = this.#parts;
    const { pair, caller, mediaId, draft } = outgoing;
    if (standing === 'first') {
      const [people, paused] = await Promise.all([peopleOf(bus, [pair.them], caller.space), lists.isPaused(pair.them)]);
      if (people.size === 0) throw chatRefusals.no_such_person();
      if (paused) throw chatRefusals.requests_paused();
    }
    if (mediaId !== undefined) {
      const grant = { id: mediaId, to: pair.them, use: draft.clientId };
      draft.media = (await bus.request('media:grant', grant, { caller })).media;
      outgoing.draftJson = encodeDraft(draft);
    }
    await Promise.all([
      lists.file(pair, 'chats', draft.at),
      lists.file(pair.reversed, RECIPIENTS_FOLDER[standing], draft.at),
    ]);
  }

  /** Announces and acknowledges, or refuses. False where the message has yet to be prepared. */
  #settle({ pair, caller, draft, draftJson, resolve, reject }: Outgoing, commit: Commit): boolean {
    if (commit[0] === 'prepare') return false;
    if (commit[0] !== 'stored' && commit[0] !== 'repeat') {
      reject(chatRefusals[commit[0]]());
      return true;
    }
    const { bus, notifier } = this.#parts;
    const [, standing, stored] = commit;
    const json = typeof stored === 'number' ? encodeMessage(stored, draftJson) : stored;
    if (standing === 'accepting') announceChange(this.#parts, pair);
    // A repeat is announced again, since the first attempt may have died between storing and announcing.
    bus.push(standing === 'declined' ? [pair.me] : [pair.me, pair.them], 'chat:message', new Encoded(json));
    if (typeof stored === 'number') {
      if (standing === 'muted' || standing === 'declined') notifier.confirm(pair);
      else notifier.expect(pair, caller.card.name, draft, stored, RECIPIENTS_FOLDER[standing] === 'requests');
    }
    resolve(new Encoded(`{"message":${json}}`));
    return true;
  }
}
