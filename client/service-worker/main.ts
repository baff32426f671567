import type { Notification } from '../../protocol/subjects/push.ts';
import { notifications as text } from '../features/notifications/text.en.ts';

declare const self: ServiceWorkerGlobalScope;

interface Shown {
  title: string;
  body?: string;
  /** The page that a tap opens. It is also the tag, so each page has one notification. */
  path: string;
}

/** Browsers revoke a subscription whose pushes show nothing, so even one from a newer server shows something. */
const UNKNOWN: Shown = { title: text['notifications.other'], path: '/chats' };

function messageBody(words: string, photo: boolean): string {
  if (!photo) return words;
  return words ? `${text['notifications.photoMark']} ${words}` : text['notifications.photo'];
}

function describe(notification: Notification): Shown {
  switch (notification.kind) {
    case 'message': {
      const { name, text: words, photo, from } = notification;
      return { title: name, body: messageBody(words, photo), path: `/chats/${encodeURIComponent(from)}` };
    }
    case 'requests':
      return {
        title: text['notifications.requests'],
        body: text['notifications.requestsDetail'],
        path: '/chats/requests',
      };
    default:
      notification satisfies never;
      return UNKNOWN;
  }
}

function read(data: PushMessageData | null): Shown {
  try {
    return describe(data?.json() as Notification);
  } catch {
    return UNKNOWN;
  }
}

function show({ title, body, path }: Shown): Promise<void> {
  // Without `renotify`, one that replaces another would make no sound.
  const options = { body, tag: path, renotify: true, icon: '/icon-192.png' };
  return self.registration.showNotification(title, options);
}

async function open(path: string): Promise<void> {
  // The one that was used last comes first.
  const [page] = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  // The page's own router does the moving: `navigate` would reload it, and lose a draft.
  page?.postMessage({ open: path });
  await (page ? page.focus() : self.clients.openWindow(path));
}

self.addEventListener('install', (event) => event.waitUntil(self.skipWaiting()));

self.addEventListener('push', (event) => event.waitUntil(show(read(event.data))));

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.tag));
});
