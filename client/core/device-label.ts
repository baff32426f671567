import { t } from '../text/translate.ts';

// Browsers claim to be one another, so the order matters.
const BROWSERS = {
  Edge: /Edg(?:A|iOS)?\//,
  Opera: /OPR\//,
  'Samsung Internet': /SamsungBrowser/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Windows: /Windows/,
  ChromeOS: /CrOS/,
  Mac: /Macintosh/,
  Linux: /Linux/,
};

/** Enough for users to know their own devices by, and no more: the server keeps it. */
export function deviceLabel(userAgent = navigator.userAgent): string {
  const [browser, system] = [BROWSERS, SYSTEMS].map(
    (known) => Object.entries(known).find(([, sign]) => sign.test(userAgent))?.[0],
  );
  return browser && system ? t('devices.label', { browser, system }) : (browser ?? system ?? '');
}
