import type { Subscription } from '../../protocol/subjects/push.ts';

/** Why a browser cannot take notifications. `install` is iOS, which gives them only to an app on the Home Screen. */
export type Obstacle = 'insecure' | 'install' | 'unsupported';

/** The browser's side of Web Push. Where there is an `obstacle`, nothing else may be used. */
export interface PushPlatform {
  obstacle: Obstacle | undefined;
  permission(): NotificationPermission;
  /** Browsers ask only while they are handling a tap. */
  askPermission(): Promise<NotificationPermission>;
  isSubscribed(): Promise<boolean>;
  /** Gives the present subscription if it was made for this key, or else makes one with the push service. */
  subscribe(key: string): Promise<Subscription>;
  unsubscribe(): Promise<void>;
  /** Closes the notifications that lead to a page, or all of them. */
  close(path?: string): Promise<void>;
  onTap(listener: (path: string) => void): void;
}

function findObstacle(): Obstacle | undefined {
  if (!isSecureContext) return 'insecure';
  if ('serviceWorker' in navigator && 'PushManager' in window && 'Notification' in window) return undefined;
  return 'standalone' in navigator && !navigator.standalone ? 'install' : 'unsupported';
}

async function findRegistration(): Promise<ServiceWorkerRegistration | undefined> {
  // It is refused where site data is blocked, and then there is none.
  return navigator.serviceWorker.getRegistration().catch(() => undefined);
}

async function findSubscription(): Promise<PushSubscription | null | undefined> {
  return (await findRegistration())?.pushManager.getSubscription();
}

async function subscribe(key: string): Promise<Subscription> {
  await navigator.serviceWorker.register('/service-worker.js');
  const { pushManager } = await navigator.serviceWorker.ready;
  const keyBytes = Uint8Array.from(atob(key.replaceAll('-', '+').replaceAll('_', '/')), (byte) => byte.charCodeAt(0));
  const present = await pushManager.getSubscription();
  const presentKey = new Uint8Array(present?.options.applicationServerKey ?? new ArrayBuffer(0));
  if (present && presentKey.join() === keyBytes.join()) return present.toJSON() as Subscription;
  await present?.unsubscribe();
  const made = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: keyBytes });
  return made.toJSON() as Subscription;
}

export function detectPushPlatform(): PushPlatform {
  return {
    obstacle: findObstacle(),
    permission: () => Notification.permission,
    askPermission: () => Notification.requestPermission(),
    isSubscribed: async () => Boolean(await findSubscription()),
    subscribe,
    unsubscribe: async () => void (await (await findSubscription())?.unsubscribe()),
    async close(path): Promise<void> {
      const registration = await findRegistration();
      if (!registration?.active) return;
      for (const shown of await registration.getNotifications({ tag: path })) shown.close();
    },
    onTap(listener): void {
      navigator.serviceWorker.onmessage = ({ data }: MessageEvent<{ open: string }>) => listener(data.open);
    },
  };
}
