import type { IAugmentedJQuery, IComponentOptions } from 'angular';
import { tokenize } from 'linkifyjs';

const WEB_ADDRESS = /^https?:\/\//i;
/** These reorder what follows them, and could make an address read as another. */
const BIDI_CONTROL = /\p{Bidi_Control}/u;

function nodesOf(text: string): (string | Node)[] {
  return tokenize(text).map((token) => {
    const written = token.toString();
    const href = token.t === 'url' ? token.toHref('https') : '';
    if (!WEB_ADDRESS.test(href) || BIDI_CONTROL.test(written)) return written;
    const link = { href, textContent: written, target: '_blank', rel: 'noopener noreferrer', dir: 'ltr' };
    return Object.assign(document.createElement('a'), link);
  });
}

class LinkedTextController {
  static $inject = ['$element'];
  declare text: string;
  private readonly element: HTMLElement;

  constructor(element: IAugmentedJQuery) {
    this.element = element[0]!;
  }

  $onChanges(): void {
    this.element.replaceChildren(...nodesOf(this.text));
  }
}

/** A user's text with its web addresses as links. It is built from nodes, after compiling, so it is never a template. */
export const linkedText: IComponentOptions = { bindings: { text: '<' }, controller: LinkedTextController };
