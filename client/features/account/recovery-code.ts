import type { IComponentOptions } from 'angular';
import { Store } from '../../core/store.ts';
import { t } from '../../text/translate.ts';
import { Controller } from '../../ui/controller.ts';
import template from './recovery-code.html';
import { saveFile } from './save-file.ts';

/** A toast would lie under the sheet, so the button itself says how copying went. */
class Copying extends Store<{ outcome?: 'copied' | 'copyFailed' }> {
  async copy(text: string): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      this.set({ outcome: 'copied' });
    } catch {
      this.set({ outcome: 'copyFailed' });
    }
  }
}

class RecoveryCodeController extends Controller {
  readonly code = this.core.session.state.recoveryCode ?? '';
  readonly copying = new Copying({});

  save(): void {
    const text = t('account.codeFile', { site: location.origin, code: this.code });
    saveFile('proximity-recovery-code.txt', new Blob([text], { type: 'text/plain' }));
  }

  $onDestroy(): void {
    this.core.session.putRecoveryCodeAway();
  }
}

export const recoveryCode: IComponentOptions = { template, controller: RecoveryCodeController };
