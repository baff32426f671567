import type { IAugmentedJQuery, IComponentOptions, IScope } from 'angular';
import type { Media } from '../../../protocol/subjects/media.ts';
import { Framing, MAX_ZOOM } from '../../core/photos/framing.ts';
import type { Sheets } from '../../ui/sheet.ts';
import template from './photo.html';

/** A panorama or a long screenshot is cut to these shapes until it is opened. */
const NARROWEST = 0.6;
const WIDEST = 2.2;

type Loading = 'loaded' | 'failed' | undefined;

class PhotoController {
  static $inject = ['sheets', '$element', '$scope'];
  declare media: Media | undefined;
  readonly maxZoom = MAX_ZOOM;
  readonly sheets: Sheets;
  framing: Framing | undefined;
  thumbnail: Loading;
  full: Loading;
  private url: string | undefined;
  private readonly element: HTMLElement;
  private readonly scope: IScope;

  constructor(sheets: Sheets, element: IAugmentedJQuery, scope: IScope) {
    this.sheets = sheets;
    this.element = element[0]!;
    this.scope = scope;
  }

  get isOpen(): boolean {
    return this.framing !== undefined && this.sheets.current === this.sheetName;
  }

  /** One photo can be on the page twice. */
  private get sheetName(): string {
    return `photo-${this.scope.$id}`;
  }

  $onChanges(): void {
    if (!this.media || this.media.url === this.url) return;
    const { url, width, height } = this.media;
    this.url = url;
    this.thumbnail = undefined;
    this.element.style.setProperty('--photo-ratio', String(Math.min(Math.max(width / height, NARROWEST), WIDEST)));
  }

  /** Opens the viewer, or tries again to load a thumbnail that failed. */
  press(): void {
    if (this.thumbnail === 'failed') this.thumbnail = undefined;
    else if (this.media) {
      this.full = undefined;
      this.framing = new Framing(this.media, 'contain');
      this.sheets.open(this.sheetName);
    }
  }

  close(): void {
    if (this.isOpen) this.sheets.close();
  }

  $onDestroy(): void {
    this.close();
  }
}

/** `<px-photo media="message.media">`: a thumbnail that has its size before it loads, and opens a viewer. */
export const photo: IComponentOptions = { bindings: { media: '<' }, template, controller: PhotoController };
