import type { IComponentOptions } from 'angular';
import { ViewController } from './view-controller.ts';

class UnsentPhotoController extends ViewController {
  declare photo: Blob;
  url = '';

  $onInit(): void {
    this.url = URL.createObjectURL(this.photo);
  }

  $onDestroy(): void {
    URL.revokeObjectURL(this.url);
  }
}

/** A photo that is still on this device. One that the browser cannot draw, such as HEIC, leaves the icon showing. */
export const unsentPhoto: IComponentOptions = {
  bindings: { photo: '<' },
  template: '<px-icon name="photo"></px-icon><img alt="" ng-src="{{ ::$ctrl.url }}" decoding="async" />',
  controller: UnsentPhotoController,
};
