import { tagOf } from '../../../protocol/tag.ts';
import type { Feature } from '../../shell/feature.ts';
import { Action, Controller } from '../../ui/controller.ts';
import './me.css';
import template from './me.html';
import pageTemplate from './page.html';

class MeController extends Controller {
  readonly signingOut = new Action();
  readonly tag = tagOf(this.core.userId ?? '');

  signOut(): void {
    void this.signingOut.run(() => this.core.session.signOut());
  }
}

export const me: Feature = {
  components: {
    pxMe: { template, controller: MeController },
    /** `<px-me-page heading="…">`: the frame of a page under Me, with the way back. */
    pxMePage: { bindings: { heading: '<' }, transclude: true, template: pageTemplate },
  },
  pages: [{ path: '/me', title: 'me.title', tab: 'person', template: '<px-me></px-me>' }],
};
