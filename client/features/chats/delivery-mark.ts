import type { IComponentOptions } from 'angular';
import type { Delivery } from '../../core/chat/timeline.ts';
import { t } from '../../text/translate.ts';
import type { IconName } from '../../ui/icons.ts';

const ICONS: Record<Delivery, IconName> = {
  failed: 'alert',
  sending: 'clock',
  sent: 'tick',
  delivered: 'ticks',
  read: 'ticks',
};

class DeliveryMarkController {
  declare delivery: Delivery;
  declare icon: IconName;
  label = '';

  $onChanges(): void {
    this.icon = ICONS[this.delivery];
    this.label = t(`delivery.${this.delivery}`);
  }
}

export const deliveryMark: IComponentOptions = {
  bindings: { delivery: '<' },
  template: `<px-icon name="{{ $ctrl.icon }}" role="img" aria-label="{{ $ctrl.label }}" title="{{ $ctrl.label }}"
    data-delivery="{{ $ctrl.delivery }}"></px-icon>`,
  controller: DeliveryMarkController,
};
