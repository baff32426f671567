import type { IComponentOptions } from 'angular';
import type { SignedInDevice } from '../../../protocol/subjects/session.ts';
import { Store } from '../../core/store.ts';
import { dateText, t } from '../../text/translate.ts';
import { Action, Controller } from '../../ui/controller.ts';
import template from './devices.html';
import linkTemplate from './link-device.html';

class DevicesController extends Controller {
  readonly devices = this.core.account.devices();
  readonly ending = new Action();
  readonly leaving = new Action();
  // The session is read again whenever one of the user's sessions opens or ends.
  private readonly unsubscribe = this.core.session.subscribe(() => {
    if (this.core.session.state.status === 'in') void this.reload();
  });

  detailOf({ current, usedAt }: SignedInDevice): string {
    return current ? t('devices.current') : t('devices.used', { date: dateText(usedAt) });
  }

  signOut({ id }: SignedInDevice): void {
    void this.ending.run(async () => {
      await this.core.account.signOutDevice(id);
      await this.devices.load();
    });
  }

  signOutEverywhere(): void {
    void this.leaving.run(() => this.core.session.signOutEverywhere());
  }

  $onDestroy(): void {
    this.unsubscribe();
  }

  private async reload(): Promise<void> {
    const known = this.devices.state.value?.map(({ id }) => id);
    await this.devices.load();
    if (!known || !this.devices.state.value?.some(({ id }) => !known.includes(id))) return;
    if (this.sheets.current === 'link-device') this.sheets.close();
    this.toasts.show(t('devices.added'));
  }
}

class Ticker extends Store<{ nowMs: number }> {
  private readonly timer = setInterval(() => this.set({ nowMs: Date.now() }), 1000);

  stop(): void {
    clearInterval(this.timer);
  }
}

class LinkDeviceController extends Controller {
  readonly code = this.core.account.deviceCode(`${location.origin}/me?sheet=device-code`);
  readonly site = location.host;
  private readonly ticker = new Ticker({ nowMs: Date.now() });

  get minutesLeft(): number {
    return Math.ceil(((this.code.state.value?.expiresAtMs ?? 0) - Date.now()) / 60_000);
  }

  $onDestroy(): void {
    this.ticker.stop();
  }
}

export const devicesPage: IComponentOptions = { template, controller: DevicesController };
export const linkDevice: IComponentOptions = { template: linkTemplate, controller: LinkDeviceController };
