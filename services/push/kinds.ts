import type { Notification } from '../../protocol/subjects/push.ts';

const MINUTE_MS = 60_000;
const DAY_SECONDS = 24 * 60 * 60;

/** More than a lock screen shows, and safely within the 4 kB that a push holds. */
const PREVIEW_MAX_CODE_POINTS = 200;

/** A notification, with how it travels. */
export interface Parcel {
  payload: string;
  /** Of a user's notifications with one subject, only the latest is worth delivering. */
  subject: string;
  /** How long a push service keeps it for a device that is off. */
  ttlSeconds: number;
  urgency: 'normal' | 'high';
  /** For this long afterwards, the user gets no other on the subject. */
  quietMs?: number;
}

export function parcelOf(notification: Notification): Parcel {
  switch (notification.kind) {
    case 'message': {
      const text = Array.from(notification.text).slice(0, PREVIEW_MAX_CODE_POINTS).join('');
      const payload = JSON.stringify({ ...notification, text });
      return { payload, subject: `message:${notification.from}`, ttlSeconds: 7 * DAY_SECONDS, urgency: 'high' };
    }
    case 'requests': {
      const payload = JSON.stringify(notification);
      return { payload, subject: 'requests', ttlSeconds: DAY_SECONDS, urgency: 'normal', quietMs: 10 * MINUTE_MS };
    }
  }
}
