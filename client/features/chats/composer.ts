import type { IComponentOptions } from 'angular';
import { MESSAGE_MAX_CODE_POINTS } from '../../../protocol/limits.ts';
import type { Message } from '../../../protocol/subjects/chat.ts';
import template from './composer.html';
import { ViewController } from './view-controller.ts';

/** Safari ends a composition before the key that ends it, and then marks that key only by this code. */
const COMPOSING_KEY_CODE = 229;

class ComposerController extends ViewController {
  declare other: string;
  declare photoCount: number;
  declare replyTo: Message | undefined;
  declare onAttach: (locals: { files: File[] }) => void;
  declare onSend: (locals: { text: string }) => void;
  declare onEscape: () => void;
  text = '';
  /** How many code points too long the text is. */
  excess = 0;
  declare private field: HTMLTextAreaElement;

  /** Without `ng-model`, which holds back a word in composition: on Android that is every word. */
  $postLink(): void {
    this.field = this.element.querySelector('textarea')!;
    this.field.value = this.chat.drafts.read(this.other);
    this.measure();
    // After the digest, in which a sheet may be closing and handing the focus back.
    const focus = (): void => void setTimeout(() => this.sheets.current ?? this.field.focus());
    if (!this.core.platform.isTouch()) focus();
    this.watch([() => this.sheets.current, () => this.replyTo, () => this.photoCount], () => {
      if (this.replyTo ?? this.photoCount) focus();
    });
  }

  get canSend(): boolean {
    return this.excess <= 0 && (this.text !== '' || this.photoCount > 0);
  }

  edited(): void {
    this.measure();
    this.chat.drafts.write(this.other, this.field.value);
    if (this.text && this.chat.conversations.get(this.other)?.status === 'accepted') this.chat.typing.tell(this.other);
  }

  pressed(event: KeyboardEvent): void {
    if (event.isComposing || event.keyCode === COMPOSING_KEY_CODE) return;
    if (event.key === 'Escape') this.onEscape();
    const breaksLine = event.shiftKey || (this.core.platform.isTouch() && !event.ctrlKey && !event.metaKey);
    if (event.key !== 'Enter' || breaksLine) return;
    event.preventDefault();
    this.send();
  }

  pasted(event: ClipboardEvent): void {
    const { files = [], types = [] } = event.clipboardData ?? {};
    // Office programs put a picture of copied text beside it.
    if (files.length === 0 || (types.includes('text/plain') && types.includes('text/html'))) return;
    event.preventDefault();
    this.onAttach({ files: [...files] });
  }

  pick(): void {
    this.element.querySelector('input')!.click();
  }

  picked({ target }: Event): void {
    const input = target as HTMLInputElement;
    this.onAttach({ files: [...input.files!] });
    input.value = '';
  }

  send(): void {
    if (!this.canSend) return;
    this.onSend({ text: this.text });
    this.field.value = '';
    this.edited();
  }

  private measure(): void {
    this.text = this.field.value.trim().toWellFormed();
    this.excess = Array.from(this.text).length - MESSAGE_MAX_CODE_POINTS;
    // A hidden twin of the text gives the field its height.
    this.field.parentElement!.dataset.text = this.field.value;
  }
}

export const composer: IComponentOptions = {
  bindings: { other: '<', takesPhotos: '<', photoCount: '<', replyTo: '<', onAttach: '&', onSend: '&', onEscape: '&' },
  template,
  controller: ComposerController,
};
