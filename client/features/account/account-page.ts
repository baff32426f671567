import type { IComponentOptions } from 'angular';
import { t } from '../../text/translate.ts';
import { Action, Controller } from '../../ui/controller.ts';
import template from './account-page.html';
import { saveFile } from './save-file.ts';

class AccountPageController extends Controller {
  readonly exporting = new Action();
  readonly deleting = new Action();

  exportData(): void {
    void this.exporting.run(async () => {
      saveFile('proximity-export.zip', await this.core.account.exportData());
      this.toasts.show(t('account.exported'));
    });
  }

  deleteEverything(): void {
    void this.deleting.run(() => this.core.session.deleteEverything());
  }
}

export const accountPage: IComponentOptions = { template, controller: AccountPageController };
