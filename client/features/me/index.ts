import type { Feature } from '../../shell/feature.ts';
import { Action, Controller } from '../../ui/controller.ts';
import './me.css';
import template from './me.html';

class MeController extends Controller {
  readonly signingOut = new Action();

  signOut(): void {
    void this.signingOut.run(() => this.core.session.signOut());
  }
}

export const me: Feature = {
  components: { pxMe: { template, controller: MeController } },
  pages: [{ path: '/me', title: 'me.title', tab: 'person', template: '<px-me></px-me>' }],
};
