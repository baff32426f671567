import type { ILocationService, IRootScopeService } from 'angular';
import type { Core } from '../../core/core.ts';
import type { Notifications } from '../../core/notifications.ts';
import type { Feature } from '../../shell/feature.ts';
import { t } from '../../text/translate.ts';
import { Controller } from '../../ui/controller.ts';
import './notifications.css';
import offer from './offer.html';
import settings from './settings.html';

class NotificationsController extends Controller {
  get state(): Notifications['state'] {
    return this.core.notifications.state;
  }

  get possible(): boolean {
    return this.state.status === 'on' || this.state.status === 'off';
  }

  get detail(): string {
    return t(this.state.starting ? 'notifications.starting' : `notifications.status.${this.state.status}`);
  }

  toggle(): void {
    if (this.state.status === 'on') this.core.notifications.turnOff();
    else if (this.state.status === 'off') void this.core.notifications.turnOn();
  }
}

function linkToRouter({ notifications }: Core, location: ILocationService, root: IRootScopeService): void {
  root.$on('$locationChangeSuccess', () => notifications.follow(location.path()));
  notifications.onTap((path) => void root.$apply(() => location.url(path)));
}

export const notifications: Feature = {
  components: {
    pxNotificationSettings: { template: settings, controller: NotificationsController },
    pxNotificationOffer: { template: offer, controller: NotificationsController },
  },
  run: ['core', '$location', '$rootScope', linkToRouter],
};
