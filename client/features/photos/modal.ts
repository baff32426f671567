import type { IAugmentedJQuery, IComponentOptions, IScope } from 'angular';

/** The screen sits in the page where it was opened, such as in a message, which has gestures of its own. */
const KEPT_INSIDE = ['click', 'dblclick', 'contextmenu', 'pointerdown', 'keydown'];

class ModalController {
  static $inject = ['$element', '$scope'];
  declare onClose: () => void;
  private readonly element: IAugmentedJQuery;
  private readonly scope: IScope;
  private readonly opener = document.activeElement;

  constructor(element: IAugmentedJQuery, scope: IScope) {
    this.element = element;
    this.scope = scope;
  }

  $postLink(): void {
    const dialog = this.element.find('dialog')[0] as HTMLDialogElement;
    dialog.addEventListener('close', () => void this.scope.$applyAsync(() => this.onClose()));
    for (const name of KEPT_INSIDE) dialog.addEventListener(name, (event) => event.stopPropagation());
    // After the digest, when there is content to take the focus.
    queueMicrotask(() => dialog.isConnected && dialog.showModal());
  }

  $onDestroy(): void {
    queueMicrotask(() => this.opener instanceof HTMLElement && this.opener.focus({ preventScroll: true }));
  }
}

/** `<px-photo-modal ng-if="…" label="…" on-close="…">`: a dark screen over everything, for as long as it exists. */
export const modal: IComponentOptions = {
  bindings: { label: '<', onClose: '&' },
  transclude: true,
  template: '<dialog class="photo-modal" aria-label="{{ $ctrl.label }}" ng-transclude></dialog>',
  controller: ModalController,
};
