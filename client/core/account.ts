import type { ErrorBody } from '../../protocol/errors.ts';
import type { Profile } from '../../protocol/subjects/profile.ts';
import type { SignedInDevice } from '../../protocol/subjects/session.ts';
import type { Channel } from './connection.ts';
import type { Device, Kept } from './device.ts';
import { failureOf } from './failure.ts';
import { call, download } from './http.ts';
import { Store } from './store.ts';

/** Something read from the server for one screen. What was read stays on show while it is read again. */
export class Loaded<Value> extends Store<{ value?: Value; failure?: ErrorBody }> {
  private readonly read: () => Promise<Value>;
  private latest = 0;

  constructor(read: () => Promise<Value>) {
    super({});
    this.read = read;
    void this.load();
  }

  async load(): Promise<void> {
    const attempt = ++this.latest;
    this.set({ failure: undefined });
    const outcome = await this.read().then(
      (value) => ({ value }),
      (error: unknown) => ({ failure: failureOf(error) }),
    );
    if (attempt === this.latest) this.set(outcome);
  }
}

export interface DeviceCode {
  code: string;
  /** A picture of the link that carries the code. */
  qrUrl: string;
  expiresAtMs: number;
}

/** Profiles, the user's devices and their data. Who the user is, is the business of `Session`. */
export class Account {
  readonly offer: Kept<{ dismissed: boolean }>;
  private readonly connection: Channel;

  constructor(connection: Channel, device: Device) {
    this.connection = connection;
    this.offer = device.keep('account-offer', { dismissed: false });
  }

  profileOf(id: string): Loaded<Profile> {
    return new Loaded(async () => (await this.connection.request('profile:get', { id })).profile);
  }

  devices(): Loaded<SignedInDevice[]> {
    return new Loaded(async () => (await call('session:list')).devices);
  }

  async signOutDevice(id: string): Promise<void> {
    await call('session:revoke', { id }).catch((error: unknown) => {
      if (failureOf(error).reason !== 'no_such_device') throw error;
    });
  }

  /** The code follows `link` as its fragment, which a browser never sends. */
  deviceCode(link: string): Loaded<DeviceCode> {
    return new Loaded(async () => {
      const { code, expiresInMs } = await call('deviceCode:create');
      const expiresAtMs = Date.now() + expiresInMs;
      // Without the picture, the code can still be typed.
      const qr = await import('uqr').catch(() => undefined);
      const svg = qr?.renderSVG(`${link}#${code}`, { border: 3, ecc: 'M' });
      return { code, expiresAtMs, qrUrl: svg ? `data:image/svg+xml,${encodeURIComponent(svg)}` : '' };
    });
  }

  /** Rejects unless the whole archive has arrived. */
  exportData(): Promise<Blob> {
    return download('me:export');
  }
}
