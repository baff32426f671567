/** What this browser can do. The rest of the core asks here, never the globals, so tests can stand in for it. */
export interface Platform {
  /** Browsers give positions only over HTTPS and on localhost. */
  secure: boolean;
  geolocation: Pick<Geolocation, 'watchPosition' | 'clearWatch'> | undefined;
  /** Outlives the tab. Where the browser refuses storage, it holds nothing. */
  deviceStorage: TextStorage;
  /** Outlives a reload only. */
  tabStorage: TextStorage;
  /** Whether a finger is the main pointer, and the keyboard so most likely on the screen. */
  isTouch(): boolean;
  isVisible(): boolean;
  onVisibilityChange(listener: () => void): void;
  onNetworkChange(listener: (online: boolean) => void): void;
  onLocationPermissionChange(listener: () => void): void;
  /** Another tab has written to `deviceStorage`. */
  onStorageChange(listener: () => void): void;
  /** Resolves to whether the browser allowed it. */
  copyText(text: string): Promise<boolean>;
  /** Hands a link to the system's share sheet, or else to the clipboard. */
  shareLink(url: string): Promise<'shared' | 'copied' | 'failed'>;
}

export interface TextStorage {
  read(key: string): string | undefined;
  write(key: string, text: string | undefined): void;
}

/** Merely naming a storage throws where site data is blocked, and writing throws when it is full. */
function guarded(storage: () => Storage): TextStorage {
  return {
    read(key): string | undefined {
      try {
        return storage().getItem(key) ?? undefined;
      } catch {
        return undefined;
      }
    },
    write(key, text): void {
      try {
        if (text === undefined) storage().removeItem(key);
        else storage().setItem(key, text);
      } catch {
        // The value still holds in memory, until the page closes.
      }
    },
  };
}

async function shareLink(url: string): Promise<'shared' | 'copied' | 'failed'> {
  try {
    if (typeof navigator.share === 'function') {
      await navigator.share({ url });
      return 'shared';
    }
    await navigator.clipboard.writeText(url);
    return 'copied';
  } catch (error) {
    const dismissed = error instanceof DOMException && error.name === 'AbortError';
    return dismissed ? 'shared' : 'failed';
  }
}

async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

export function detectPlatform(): Platform {
  return {
    secure: isSecureContext,
    geolocation: 'geolocation' in navigator ? navigator.geolocation : undefined,
    deviceStorage: guarded(() => localStorage),
    tabStorage: guarded(() => sessionStorage),
    isTouch: () => matchMedia('(pointer: coarse)').matches,
    isVisible: () => document.visibilityState === 'visible',
    onVisibilityChange: (listener) => document.addEventListener('visibilitychange', listener),
    onNetworkChange(listener): void {
      addEventListener('online', () => listener(true));
      addEventListener('offline', () => listener(false));
    },
    onLocationPermissionChange(listener): void {
      if (!('permissions' in navigator)) return;
      navigator.permissions.query({ name: 'geolocation' }).then(
        (status) => status.addEventListener('change', listener),
        // Some browsers cannot be asked. There, "Try again" does the same by hand.
        () => undefined,
      );
    },
    onStorageChange: (listener) => addEventListener('storage', listener),
    copyText,
    shareLink,
  };
}
