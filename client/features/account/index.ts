import type { Feature } from '../../shell/feature.ts';
import { Controller } from '../../ui/controller.ts';
import './account.css';
import { accountPage } from './account-page.ts';
import { devicesPage, linkDevice } from './devices.ts';
import { failure, passwordField } from './fields.ts';
import { accountForm } from './form.ts';
import offer from './offer.html';
import { recoveryCode } from './recovery-code.ts';
import sheets from './sheets.html';

export const account: Feature = {
  components: {
    pxAccountForm: accountForm,
    /** Suggests an account to a guest, until they turn it down. For anyone else it is empty. */
    pxAccountOffer: { template: offer, controller: Controller },
    /** The sheets that any page can open, signed in or not. */
    pxAccountSheets: { template: sheets, controller: Controller },
    pxAccountPage: accountPage,
    pxDevicesPage: devicesPage,
    pxFailure: failure,
    pxLinkDevice: linkDevice,
    pxPasswordField: passwordField,
    pxRecoveryCode: recoveryCode,
  },
  pages: [
    { path: '/me/account', title: 'account.title', template: '<px-account-page></px-account-page>' },
    { path: '/me/devices', title: 'devices.title', template: '<px-devices-page></px-devices-page>' },
  ],
};
