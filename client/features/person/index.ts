import type { ILocationService } from 'angular';
import type { Core } from '../../core/core.ts';
import type { Feature } from '../../shell/feature.ts';
import { t } from '../../text/translate.ts';
import { Action, Controller } from '../../ui/controller.ts';
import type { Sheets } from '../../ui/sheet.ts';
import type { Toasts } from '../../ui/toasts.ts';
import blockTemplate from './block-sheet.html';
import confirmTemplate from './confirm.html';
import personTemplate from './person.html';
import './person.css';

interface Named {
  id: string;
  name: string;
}

class ConfirmController extends Controller {
  declare onConfirm: () => Promise<void>;
  readonly action = new Action();

  confirm(): void {
    void this.action.run(this.onConfirm);
  }
}

class BlockController extends Controller {
  declare person: Named;
  declare onBlocked: () => void;

  async block(): Promise<void> {
    const { id, name } = this.person;
    await this.core.chat.block(id);
    this.toasts.show(t('block.done', { name }));
    this.onBlocked();
  }
}

class PersonController extends Controller {
  static override $inject = [...Controller.$inject, '$location'];
  declare person: Named;
  private readonly location: ILocationService;

  constructor(core: Core, sheets: Sheets, toasts: Toasts, location: ILocationService) {
    super(core, sheets, toasts);
    this.location = location;
  }

  message(): void {
    // In place of the sheet, so that Back leads to the page under it.
    this.location.url(`/chats/${this.person.id}`).replace();
  }
}

export const person: Feature = {
  components: {
    /** The two buttons of a sheet that asks before something lasting, and the failure of `on-confirm`. */
    pxConfirm: { bindings: { label: '<', onConfirm: '&' }, template: confirmTemplate, controller: ConfirmController },
    /** The sheet `block`. */
    pxBlockSheet: { bindings: { person: '<', onBlocked: '&' }, template: blockTemplate, controller: BlockController },
    /** Someone's profile, then the content, then Message and Block. The page supplies the sheet `block`. */
    pxPerson: {
      bindings: { person: '<' },
      transclude: true,
      template: personTemplate,
      controller: PersonController,
    },
  },
};
