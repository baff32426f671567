import type { IComponentOptions } from 'angular';
import type { Landing, Thread } from '../../core/chat/thread.ts';
import { timeline, type Row } from '../../core/chat/timeline.ts';
import { t } from '../../text/translate.ts';
import './message-list.css';
import template from './message-list.html';
import { Scroller } from './scroller.ts';
import { ViewController } from './view-controller.ts';
import { dayText, previewOf } from './wording.ts';

const graphemes = new Intl.Segmenter();
const EMOJI = /\p{Emoji_Presentation}|\p{Extended_Pictographic}\uFE0F/u;
const MOST_LARGE_EMOJI = 3;

function isFewEmoji(text: string): boolean {
  const signs = text.length > 50 ? [] : [...graphemes.segment(text)];
  return signs.length > 0 && signs.length <= MOST_LARGE_EMOJI && signs.every(({ segment }) => EMOJI.test(segment));
}

interface ShownRow extends Row {
  day?: string;
  quote?: { author: string; preview: string };
  classes: string;
}

class MessageListController extends ViewController {
  declare thread: Thread;
  declare name: string;
  declare onChoose: (locals: { row: Row }) => void;
  rows: ShownRow[] = [];
  /** Whether the reader has left the end. */
  isAway = false;
  declare private scroller: Scroller;
  private landed: Landing | undefined;
  private unreadFrom: number | undefined;
  private unreadUntil = 0;
  /** Set from the first change of a digest until its rows are in place. */
  private putBack: (() => void) | undefined;

  $onInit(): void {
    const { thread, chat } = this;
    const sources = [
      () => thread.state,
      () => thread.conversation,
      () => chat.outbox.state.unsent,
      () => this.name,
      () => new Date().getDate(),
    ];
    this.watch(sources, () => this.layOut());
  }

  $postLink(): void {
    const box = this.element.querySelector<HTMLElement>('.messages')!;
    const { signal } = this;
    this.scroller = new Scroller(box);
    let size = '';
    const sizeNow = (): string => `${box.scrollHeight} ${box.clientHeight}`;
    const resized = (): void => {
      size = sizeNow();
      if (this.thread.following) this.scroller.toEnd();
      this.look();
    };
    // A scroll event can come between a change of size and its report, and is then not the reader's doing.
    box.addEventListener('scroll', () => (size === sizeNow() ? this.look() : resized()), { passive: true });
    document.addEventListener('visibilitychange', () => this.look(), { signal });
    const observer = new ResizeObserver(resized);
    observer.observe(box);
    observer.observe(box.firstElementChild!);
    signal.addEventListener('abort', () => observer.disconnect());
  }

  progressOf({ unsent }: Row): number | undefined {
    return this.chat.outbox.state.progress[unsent!.clientId];
  }

  /** A finger has no hover, so a tap on the message itself offers what can be done with it. */
  tapped(row: Row, { target }: MouseEvent): void {
    const isControl = (target as Element).closest('a, button, dialog') !== null;
    if (this.core.platform.isTouch() && !isControl && !row.message?.deleted) this.onChoose({ row });
  }

  showQuoted({ replyTo }: Row): void {
    if (replyTo && this.thread.find(replyTo)) this.thread.jump({ at: 'quoted', seq: replyTo });
  }

  /** Runs before the digest touches the rows, so the old layout can still be measured. */
  private layOut(): void {
    const { conversation, state, hasNewer, other, following } = this.thread;
    if (!this.putBack) {
      this.putBack = this.scroller.hold();
      queueMicrotask(() => this.settle());
    }
    const isWatching = following && this.core.platform.isVisible();
    const unsent = this.chat.outbox.state.unsent.filter(({ to }) => to === other);
    if (unsent.some(({ failure }) => !failure)) this.unreadFrom = undefined;
    // The divider stays while what is under it is read, and moves only for messages that come unseen.
    else if (conversation?.unread && !isWatching && conversation.read >= this.unreadUntil)
      this.unreadFrom = conversation.read + 1;
    if (conversation?.unread) this.unreadUntil = conversation.read + conversation.unread;

    // Unsent messages belong at the end, which a short gap that is being filled does not move.
    const tail = hasNewer && !following ? [] : unsent;
    this.rows = timeline(conversation, state.messages, tail, this.unreadFrom).map((row) => this.dress(row));
  }

  private dress(row: Row): ShownRow {
    const hasPhoto = Boolean(row.message?.media ?? row.unsent?.photo);
    const classes = {
      own: row.own,
      first: row.startsGroup,
      deleted: row.message?.deleted,
      failed: row.unsent?.failure,
      'with-photo': hasPhoto,
      bare: hasPhoto && !row.text,
      emoji: !hasPhoto && !row.replyTo && isFewEmoji(row.text),
    };
    return {
      ...row,
      day: row.startsDay ? dayText(row.at) : undefined,
      quote: row.replyTo && !row.message?.deleted ? this.quoteOf(row.replyTo) : undefined,
      classes: Object.entries(classes)
        .flatMap(([name, isOn]) => (isOn ? name : []))
        .join(' '),
    };
  }

  private quoteOf(seq: number): ShownRow['quote'] {
    const original = this.thread.find(seq);
    if (!original)
      return { author: t('chat.earlier'), preview: this.thread.state.quoted.has(seq) ? t('chat.deleted') : '…' };
    return { author: original.from === this.thread.other ? this.name : t('chat.you'), preview: previewOf(original) };
  }

  private settle(): void {
    const { landing } = this.thread.state;
    if (landing && landing !== this.landed) this.land(landing);
    else if (this.thread.following) this.scroller.toEnd();
    else this.putBack?.();
    this.putBack = undefined;
    this.look();
  }

  private land(landing: Landing): void {
    this.landed = landing;
    this.thread.following = false;
    if (landing.at === 'latest') return this.scroller.toEnd();
    const row = this.scroller.toMessage(landing.seq);
    if (landing.at === 'quoted') row?.animate([{ background: 'var(--accent-line)', offset: 0.3 }], 1800);
  }

  /** Acts on what is in view now. */
  private look(): void {
    const { thread, scroller } = this;
    if (this.signal.aborted || this.putBack || !this.landed || this.landed !== thread.state.landing) return;
    thread.following = scroller.isAtEnd && (thread.following || !thread.hasNewer);
    if (scroller.isNear('start') && thread.hasOlder) thread.page('older');
    else if (scroller.isNear('end') && thread.hasNewer) thread.page('newer');
    if (thread.conversation?.unread) this.chat.read(thread.other, scroller.lastInView ?? 0);
    if (this.isAway === thread.following) this.scope.$applyAsync();
    this.isAway = !thread.following;
  }
}

export const messageList: IComponentOptions = {
  bindings: { thread: '<', name: '<', canReply: '<', onChoose: '&', onReply: '&' },
  template,
  controller: MessageListController,
};
