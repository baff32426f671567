import type { IComponentOptions } from 'angular';
import type { Conversation } from '../../../protocol/subjects/chat.ts';
import type { Folder } from '../../core/chat/folder.ts';
import { namesakeTags } from '../../core/chat/namesakes.ts';
import { deliveryOf, type Delivery } from '../../core/chat/timeline.ts';
import template from './folder-list.html';
import { ViewController } from './view-controller.ts';
import { nameOf, previewOf, whenText } from './wording.ts';

interface Entry {
  conversation: Conversation;
  name: string;
  tag?: string;
  at: number;
  when: string;
  preview: string;
  delivery?: Delivery;
}

class FolderListController extends ViewController {
  declare folder: Folder;
  entries: Entry[] = [];

  $onInit(): void {
    const { chat, folder } = this;
    this.watch([() => folder.state.conversations, () => chat.outbox.state.unsent, () => new Date().getDate()], () =>
      this.layOut(),
    );
  }

  private layOut(): void {
    const { conversations } = this.folder.state;
    const unsent = new Map(this.chat.outbox.state.unsent.map((message) => [message.to, message]));
    // A first message that has not gone out yet must still be found somewhere.
    const unbegun = this.folder === this.chat.chats ? [...unsent.keys()].flatMap((to) => this.unbegun(to)) : [];
    const all = [...unbegun, ...conversations];
    const tags = namesakeTags(all.flatMap(({ person }) => person ?? []));
    this.entries = all
      .map((conversation): Entry => {
        const waiting = unsent.get(conversation.with);
        const last = waiting && waiting.at > (conversation.last?.at ?? 0) ? waiting : conversation.last!;
        const unsentMark = waiting?.failure ? 'failed' : 'sending';
        return {
          conversation,
          name: nameOf(conversation),
          tag: tags.get(conversation.with),
          at: last.at,
          when: whenText(last.at),
          preview: previewOf(last),
          delivery: waiting ? unsentMark : deliveryOf(conversation.last!, conversation),
        };
      })
      .sort((a, b) => b.at - a.at);
  }

  private unbegun(other: string): Conversation[] {
    const conversation = this.chat.conversations.get(other);
    return conversation && !conversation.last ? [conversation] : [];
  }
}

/** The conversations of a folder. The content shows when it has none. */
export const folderList: IComponentOptions = {
  bindings: { folder: '<', current: '<' },
  transclude: true,
  template,
  controller: FolderListController,
};
