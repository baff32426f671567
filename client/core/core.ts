import placesUrl from 'generated:places';
import { countryName } from '../text/translate.ts';
import { Account } from './account.ts';
import { Chat } from './chat/chat.ts';
import type { Unsent } from './chat/outbox.ts';
import { browserShelf } from './chat/shelf.ts';
import { Connection } from './connection.ts';
import { Device } from './device.ts';
import { Nearby } from './nearby.ts';
import { detectPushPlatform } from './notifications-platform.ts';
import { Notifications } from './notifications.ts';
import { preparePhoto, uploadPhoto } from './photos/index.ts';
import { Places, type PlaceRow } from './places.ts';
import type { Platform } from './platform.ts';
import { Position } from './position.ts';
import { PrecisionChoice } from './precision.ts';
import { Presence } from './presence.ts';
import { Session } from './session.ts';

/** All of the client's state and logic. It knows nothing of the view layer. */
export class Core {
  readonly platform: Platform;
  readonly device: Device;
  readonly session = new Session();
  readonly connection: Connection;
  readonly account: Account;
  readonly precision: PrecisionChoice;
  readonly position: Position;
  readonly presence: Presence;
  readonly nearby: Nearby;
  readonly chat: Chat;
  readonly notifications: Notifications;
  readonly places = new Places(async () => (await (await fetch(placesUrl)).json()) as PlaceRow[], countryName);
  /** Whose page this is. It never changes once set. */
  userId: string | undefined;

  constructor(platform: Platform) {
    this.platform = platform;
    this.device = new Device(platform);
    this.connection = new Connection(this.session, platform);
    this.account = new Account(this.connection, this.device);
    this.precision = new PrecisionChoice(this.device, platform);
    this.position = new Position(platform, this.device, this.precision);
    this.presence = new Presence(this.connection, this.device, this.position, this.precision);
    this.nearby = new Nearby(this.connection, this.device, this.presence, () => this.userId);
    const shelf = this.device.own(browserShelf<Unsent>('outbox'));
    const photos = { prepare: preparePhoto, upload: uploadPhoto };
    this.chat = new Chat({ channel: this.connection, platform, shelf, photos }, this.device);
    this.notifications = new Notifications(this.connection, this.session, this.device, platform, detectPushPlatform());
    this.session.subscribe(() => this.followSession());
    this.connection.subscribe(() => {
      if (this.connection.state.status === 'online') void this.places.load();
    });
    this.connection.on('resync', () => this.session.check());
    this.session.check();
  }

  private followSession(): void {
    const { status, user } = this.session.state;
    const replaced = this.userId !== undefined && this.userId !== user?.id;
    if (status === 'out' || replaced) this.device.erase();
    if (replaced) {
      // A fresh page is the one sure way to leave nothing of a user in memory.
      location.replace('/');
    } else if (user) {
      this.userId = user.id;
      this.position.start();
      this.chat.start(user.id);
    }
  }
}
