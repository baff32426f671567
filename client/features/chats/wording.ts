import type { Conversation } from '../../../protocol/subjects/chat.ts';
import { datePartsText, t, timeText } from '../../text/translate.ts';

const DAY_MS = 24 * 60 * 60 * 1000;
/** More than fits on a line of any screen. */
const PREVIEW_CODE_POINTS = 200;

function daysAgo(epochMs: number): number {
  // Rounded, since a day can have 23 or 25 hours.
  return Math.round((new Date().setHours(0, 0, 0, 0) - new Date(epochMs).setHours(0, 0, 0, 0)) / DAY_MS);
}

export function dayText(epochMs: number, length: 'long' | 'short' = 'long'): string {
  const days = daysAgo(epochMs);
  if (days <= 1) return t(days <= 0 ? 'chat.today' : 'chat.yesterday');
  if (days < 7) return datePartsText(epochMs, { weekday: length });
  const year = new Date(epochMs).getFullYear() === new Date().getFullYear() ? undefined : 'numeric';
  return datePartsText(epochMs, { day: 'numeric', month: length, year });
}

export function whenText(epochMs: number): string {
  return daysAgo(epochMs) <= 0 ? timeText(epochMs) : dayText(epochMs, 'short');
}

export function nameOf({ person }: Conversation): string {
  return person?.name ?? t('chat.deletedAccount');
}

/** A stored or unsent message in one line. */
export function previewOf(message: { text: string; media?: object; photo?: Blob; deleted?: true }): string {
  if (message.deleted) return t('chat.deleted');
  const text = Array.from(message.text.slice(0, 2 * PREVIEW_CODE_POINTS))
    .slice(0, PREVIEW_CODE_POINTS)
    .join('');
  if (!message.media && !message.photo) return text;
  return text ? t('chat.photoWith', { text }) : t('chat.photo');
}
