import type { IAugmentedJQuery, IComponentOptions, ILocationService, IScope } from 'angular';
import template from './sheet.html';

/** The open sheet is named in the URL, so the back button closes it. */
export class Sheets {
  static $inject = ['$location'];
  private readonly location: ILocationService;
  /** False for a sheet that the page was loaded with, where going back would leave the app. */
  private pushed = false;
  private closing = false;

  constructor(location: ILocationService) {
    this.location = location;
    addEventListener('popstate', () => (this.closing = false));
  }

  get current(): string | undefined {
    return (this.location.search() as { sheet?: string }).sheet;
  }

  open(name: string): void {
    if (this.current) this.location.replace();
    else this.pushed = true;
    this.location.search('sheet', name);
  }

  close(): void {
    if (!this.current || this.closing) return;
    this.closing = this.pushed;
    if (this.pushed) history.back();
    else this.location.search('sheet', null).replace();
  }
}

class SheetController {
  static $inject = ['sheets', '$element', '$scope'];
  declare name: string;
  readonly sheets: Sheets;
  private readonly element: IAugmentedJQuery;
  private readonly scope: IScope;

  constructor(sheets: Sheets, element: IAugmentedJQuery, scope: IScope) {
    this.sheets = sheets;
    this.element = element;
    this.scope = scope;
  }

  get isOpen(): boolean {
    return this.sheets.current === this.name;
  }

  $postLink(): void {
    const dialog = this.element.find('dialog')[0] as HTMLDialogElement;
    const dismiss = (): void => void this.scope.$applyAsync(() => this.isOpen && this.sheets.close());
    dialog.addEventListener('close', dismiss);
    // The content fills the dialog, so only a press on the backdrop lands on the dialog itself.
    dialog.addEventListener('mousedown', (event) => event.target === dialog && dismiss());
    this.scope.$watch(
      () => this.isOpen,
      // After the digest, when there is content to take the focus.
      (open) => queueMicrotask(() => (open ? dialog.showModal() : dialog.close())),
    );
  }
}

/** `<px-sheet name="place" heading="…">`: a bottom sheet on a phone, a dialog on a desktop. `sheets.open` shows it. */
export const sheet: IComponentOptions = {
  bindings: { name: '@', heading: '<' },
  transclude: true,
  template,
  controller: SheetController,
};
