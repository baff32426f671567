import { pushServiceOf } from './endpoints.ts';

const EXTRA = ['http://127.0.0.1:7000'];

test.each([
  ['https://fcm.googleapis.com/fcm/send/a', 'fcm.googleapis.com'],
  ['HTTPS://FCM.googleapis.com:443/wp/a', 'fcm.googleapis.com'],
  ['https://updates.push.services.mozilla.com/wpush/v2/a', 'updates.push.services.mozilla.com'],
  ['https://web.push.apple.com/a', '.push.apple.com'],
  ['https://wns2-par02p.notify.windows.com/w/?token=a', '.notify.windows.com'],
  ['http://127.0.0.1:7000/a', 'http://127.0.0.1:7000'],
])('%s belongs to a push service', (endpoint, service) => {
  expect(pushServiceOf(endpoint, EXTRA)).toBe(service);
});

test.each([
  '',
  'fcm.googleapis.com/a',
  'http://fcm.googleapis.com/a',
  'https://fcm.googleapis.com:8443/a',
  'https://me@fcm.googleapis.com/a',
  'https://:word@fcm.googleapis.com/a',
  'https://fcm.googleapis.com@push.invalid/a',
  'https://push.invalid\\@fcm.googleapis.com/a',
  'https://fcm.googleapis.com.invalid/a',
  'https://a.fcm.googleapis.com/a',
  'https://notpush.apple.com/a',
  'https://push.invalid/.push.apple.com',
  'http://127.0.0.1:7001/a',
  'https://127.0.0.1:7000/a',
  'blob:http://127.0.0.1:7000/a',
])('"%s" belongs to none', (endpoint) => {
  expect(pushServiceOf(endpoint, EXTRA)).toBeUndefined();
});
