import type { IComponentOptions } from 'angular';
import { Store } from '../core/store.ts';

const SHOWN_MS = 4000;

/** A passing word on something that has just happened. A new one replaces the last. */
export class Toasts extends Store<{ text?: string }> {
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor() {
    super({});
  }

  show(text: string): void {
    clearTimeout(this.timer);
    this.set({ text });
    this.timer = setTimeout(() => this.set({ text: undefined }), SHOWN_MS);
  }
}

class ToastsController {
  static $inject = ['toasts'];
  readonly toasts: Toasts;

  constructor(toasts: Toasts) {
    this.toasts = toasts;
  }
}

export const toasts: IComponentOptions = {
  template:
    '<div class="toasts" role="status"><p ng-if="$ctrl.toasts.state.text">{{ $ctrl.toasts.state.text }}</p></div>',
  controller: ToastsController,
};
