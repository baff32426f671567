import type { IComponentOptions } from 'angular';
import type { ErrorBody } from '../../../protocol/errors.ts';
import type { Conversation, Message } from '../../../protocol/subjects/chat.ts';
import { tagOf } from '../../../protocol/tag.ts';
import { namesakeTags } from '../../core/chat/namesakes.ts';
import type { Thread } from '../../core/chat/thread.ts';
import type { Row } from '../../core/chat/timeline.ts';
import { t } from '../../text/translate.ts';
import './conversation.css';
import template from './conversation.html';
import { ViewController } from './view-controller.ts';
import { nameOf, previewOf } from './wording.ts';

class ConversationController extends ViewController {
  declare other: string;
  declare listPath: string;
  declare thread: Thread;
  readonly previewOf = previewOf;
  /** The last that was known, so that the header and the sheets hold still while the conversation goes away. */
  person: Conversation['person'];
  name = '';
  tag = '';
  /** The row that the sheet `message` is about. */
  chosen: Row | undefined;
  replyTo: Message | undefined;
  /** Photos that wait in the composer. */
  photos: File[] = [];
  isDropping = false;

  $onInit(): void {
    this.thread = this.chat.open(this.other);
    this.watch([() => this.conversation], () => {
      if (!this.conversation) return;
      this.person = this.conversation.person;
      this.name = nameOf(this.conversation);
      const people = [...this.chat.conversations.state.known.values()].flatMap(({ person }) => person ?? []);
      this.tag = namesakeTags(people).has(this.other) ? tagOf(this.other) : '';
    });
    this.watch([() => this.thread.state.messages], () => {
      if (this.replyTo && this.thread.find(this.replyTo.seq)?.deleted) this.replyTo = undefined;
    });
    this.takeDrops();
  }

  $onDestroy(): void {
    this.chat.close(this.thread);
  }

  get conversation(): Conversation | undefined {
    return this.thread.conversation;
  }

  get closed(): ErrorBody | undefined {
    return this.chat.conversations.state.closed.get(this.other);
  }

  get isTyping(): boolean {
    return this.chat.typing.state.people.has(this.other);
  }

  /** Undefined where there is no limit. */
  get textsLeft(): number | undefined {
    const left = this.conversation?.textsLeft;
    if (left === undefined || this.conversation?.status === 'accepted') return undefined;
    const waiting = this.chat.outbox.state.unsent.filter(({ to, failure }) => to === this.other && !failure);
    return Math.max(0, left - waiting.length);
  }

  get footer(): 'request' | 'deleted' | 'waiting' | 'composer' | undefined {
    const { conversation } = this;
    if (this.closed) return undefined;
    // Offline, nothing may be known of the conversation, and a message can still be queued.
    if (!conversation) return this.core.connection.state.status === 'offline' ? 'composer' : undefined;
    if (!conversation.person) return 'deleted';
    if (conversation.status === 'received' && conversation.last) return 'request';
    return this.textsLeft === 0 ? 'waiting' : 'composer';
  }

  get takesPhotos(): boolean {
    return this.footer === 'composer' && this.conversation?.status === 'accepted';
  }

  attach(files: File[]): void {
    if (this.takesPhotos) this.photos = [...new Set([...this.photos, ...files])];
    else if (files.length > 0) this.toasts.show(t('composer.noPhotos'));
  }

  /** Each photo is a message. The text and the quote go with the first. */
  send(text: string): void {
    const [photo, ...more] = this.photos;
    this.chat.send(this.other, { text, photo, replyTo: this.replyTo?.seq });
    for (const photo of more) this.chat.send(this.other, { text: '', photo });
    this.photos = [];
    this.replyTo = undefined;
  }

  choose(row: Row): void {
    this.chosen = row;
    this.sheets.open('message');
  }

  reply(row: Row): void {
    this.replyTo = row.message;
    this.sheets.close();
  }

  async copy({ text }: Row): Promise<void> {
    this.sheets.close();
    this.toasts.show(t((await this.core.platform.copyText(text)) ? 'message.copied' : 'message.notCopied'));
  }

  discard({ unsent }: Row): void {
    this.chat.outbox.remove(unsent!.clientId);
    this.sheets.close();
  }

  async deleteMessage({ message }: Row): Promise<void> {
    await this.chat.deleteMessage(this.other, message!.seq);
    this.sheets.close();
  }

  async clear(): Promise<void> {
    await this.chat.clear(this.other);
    this.leave();
  }

  leave(): void {
    this.location.url(this.listPath).replace();
    this.scope.$root.$applyAsync();
  }

  private takeDrops(): void {
    const on = (type: 'dragover' | 'dragleave' | 'drop'): void =>
      this.element.addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes('Files')) return;
        event.preventDefault();
        if (type === 'drop') this.attach([...event.dataTransfer.files]);
        this.isDropping = type === 'dragover' && this.takesPhotos;
        this.scope.$applyAsync();
      });
    (['dragover', 'dragleave', 'drop'] as const).forEach(on);
  }
}

export const conversation: IComponentOptions = {
  bindings: { other: '<', listPath: '<' },
  template,
  controller: ConversationController,
};
