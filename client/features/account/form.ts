import type { IComponentOptions, ILocationService } from 'angular';
import { PASSWORD_MIN_CODE_POINTS } from '../../../protocol/account-limits.ts';
import type { Core } from '../../core/core.ts';
import { t } from '../../text/translate.ts';
import { Action, Controller } from '../../ui/controller.ts';
import type { Sheets } from '../../ui/sheet.ts';
import type { Toasts } from '../../ui/toasts.ts';
import template from './form.html';

type Kind = 'sign-in' | 'recover' | 'device-code' | 'create-account' | 'password' | 'new-recovery-code';
type Field = 'handle' | 'code' | 'password' | 'newPassword';

const FIELDS: Record<Kind, Field[]> = {
  'sign-in': ['handle', 'password'],
  recover: ['handle', 'code', 'newPassword'],
  'device-code': ['code'],
  'create-account': ['handle', 'newPassword'],
  password: ['password', 'newPassword'],
  'new-recovery-code': ['password'],
};
const SIGN_INS: Kind[] = ['sign-in', 'recover', 'device-code'];

class AccountFormController extends Controller {
  static override $inject = [...Controller.$inject, '$location'];
  declare kind: Kind;
  readonly sending = new Action();
  readonly values: Record<Field, string> = { handle: '', code: '', password: '', newPassword: '' };
  readonly passwordRule = t('account.passwordRule', { count: PASSWORD_MIN_CODE_POINTS });
  private readonly location: ILocationService;
  /** Who is here as the form opens. */
  private readonly present = this.core.session.state.user;

  constructor(core: Core, sheets: Sheets, toasts: Toasts, location: ILocationService) {
    super(core, sheets, toasts);
    this.location = location;
  }

  get warning(): string | undefined {
    if (!this.present || !SIGN_INS.includes(this.kind)) return undefined;
    return t(this.present.guest ? 'account.replacesGuest' : 'account.replacesAccount', { name: this.present.name });
  }

  $onInit(): void {
    if (this.kind !== 'device-code') return;
    // A link only fills the code in: following one must never be enough to become someone else.
    this.values.code = this.location.hash();
    // Without a new state, AngularJS would drop the fragment by loading the page again.
    if (this.values.code) this.location.hash('').state({}).replace();
  }

  has(field: Field): boolean {
    return FIELDS[this.kind].includes(field);
  }

  submit(): void {
    void this.sending.run(async () => {
      await this.send();
      if (this.core.session.state.recoveryCode) this.sheets.open('recovery-code');
      else if (this.core.session.state.user?.id === this.core.userId) this.sheets.close();
    });
  }

  private async send(): Promise<void> {
    const { session } = this.core;
    const { handle, code, password, newPassword } = this.values;
    switch (this.kind) {
      case 'sign-in':
        return session.signIn(handle, password);
      case 'recover':
        return session.recover(handle, code, newPassword);
      case 'device-code':
        return session.useDeviceCode(code);
      case 'create-account':
        return session.createAccount(handle, newPassword);
      case 'new-recovery-code':
        return session.replaceRecoveryCode(password);
      case 'password':
        await session.changePassword(password, newPassword);
        this.toasts.show(t('account.passwordChanged'));
    }
  }
}

/** `<px-account-form kind="sign-in">`: each of the forms that take a secret. */
export const accountForm: IComponentOptions = { bindings: { kind: '@' }, template, controller: AccountFormController };
