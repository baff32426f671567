import type { IComponentOptions } from 'angular';
import template from './pending.html';
import { ViewController } from './view-controller.ts';

class PendingController extends ViewController {
  declare onReach: () => void;
  declare page: string | undefined;
  private readonly observer = new IntersectionObserver((entries) => {
    if (this.page && entries.at(-1)?.isIntersecting) this.onReach();
  });

  /** Observing anew reports again, which matters when a page was too short to push this out of view. */
  $onChanges(): void {
    this.observer.disconnect();
    this.observer.observe(this.element);
  }

  $onDestroy(): void {
    this.observer.disconnect();
  }
}

/** Stands for rows that have not come, or says why. Given the next `page`, it calls `on-reach` on coming into view. */
export const pending: IComponentOptions = {
  bindings: { failure: '<', page: '<', onReach: '&' },
  template,
  controller: PendingController,
};
