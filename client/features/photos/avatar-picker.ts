import type { IAugmentedJQuery, IComponentOptions, IScope } from 'angular';
import { AvatarDraft } from '../../core/photos/avatar-draft.ts';
import { MAX_ZOOM } from '../../core/photos/framing.ts';
import template from './avatar-picker.html';

class AvatarPickerController {
  static $inject = ['$element', '$scope'];
  declare onPicked: (locals: { mediaId: string }) => void;
  readonly draft = new AvatarDraft();
  private readonly element: IAugmentedJQuery;
  private readonly scope: IScope;

  constructor(element: IAugmentedJQuery, scope: IScope) {
    this.element = element;
    this.scope = scope;
  }

  /** From 0 to 100, for the slider. */
  get zoom(): number {
    return Math.round((100 * Math.log(this.draft.state.crop?.framing.zoom ?? 1)) / Math.log(MAX_ZOOM));
  }

  set zoom(percent: number) {
    this.draft.state.crop?.framing.zoomTo(MAX_ZOOM ** (percent / 100));
  }

  choose(): void {
    this.element.find('input')[0]?.click();
  }

  open(input: HTMLInputElement): void {
    const file = input.files?.[0];
    // Or choosing the same file again would be no change.
    input.value = '';
    if (file) void this.draft.open(file);
  }

  async use(): Promise<void> {
    const mediaId = await this.draft.send();
    if (mediaId) this.scope.$applyAsync(() => this.onPicked({ mediaId }));
  }

  $onDestroy(): void {
    this.draft.close();
  }
}

/** `<px-avatar-picker on-picked="save(mediaId)">`: a button that chooses, crops and uploads. `label` renames it. */
export const avatarPicker: IComponentOptions = {
  bindings: { label: '<', onPicked: '&' },
  template,
  controller: AvatarPickerController,
};
