import fs from 'node:fs';
import sharp from 'sharp';
import { tagOf } from '../../protocol/tag.ts';
import { launchBrowser, startStack, waitFor } from '../testing/index.ts';
import { enter, http } from '../testing/person.ts';
import { unzip } from '../testing/unzip.ts';
import { DESKTOP, PHONE, visit } from './testing/visitor.ts';

const OSLO = { latitude: 59.913868, longitude: 10.752245 };
const CODE = /^\w{5}(?:-\w{5})+$/;

let stack, browser;
let visitors = [];

async function arrive(options, path?) {
  const visitor = await visit(browser, stack.url, options);
  visitors.push(visitor);
  const { page } = visitor;
  if (path) await page.goto(path);
  const sheet = page.getByRole('dialog');
  return {
    ...visitor,
    sheet,
    link: (name) => page.getByRole('link', { name }).click(),
    async submit(fields, button) {
      for (const [label, value] of Object.entries(fields)) await sheet.getByLabel(label, { exact: true }).fill(value);
      await sheet.getByRole('button', { name: button, exact: true }).click();
    },
    async readRecoveryCode() {
      const code = await sheet.getByText(CODE).textContent();
      await visitor.button('I’ve saved it').click();
      await sheet.waitFor({ state: 'hidden' });
      return code;
    },
    async isSignedOut() {
      await page.getByLabel('Your name').waitFor();
      expect(await page.evaluate(() => ({ ...localStorage, ...sessionStorage }))).toEqual({});
    },
  };
}

beforeAll(async () => {
  stack = await startStack({ instances: 1 });
  browser = await launchBrowser();
});

afterEach(async () => {
  const finished = visitors;
  visitors = [];
  await Promise.all(finished.map(({ context }) => context.close()));
  // The browser logs each refusal that these stories provoke.
  expect(finished.flatMap(({ errors }) => errors).filter((error) => !/status of 40[19]/.test(error))).toEqual([]);
});

afterAll(async () => {
  await browser?.close();
  await stack?.stop();
});

test('one signs up, moves device, exports and deletes', async () => {
  const phone = await arrive({ ...PHONE, at: OSLO });
  await phone.enter('Ida');
  await waitFor(() => phone.requests('location:set').length > 0);
  const neighbour = await enter(stack.url, 'Neighbour');
  await neighbour.appear(phone.requests('location:set')[0].cell);
  const seen = () => [...neighbour.nearby.values()].find(({ id }) => id !== neighbour.id);

  await phone.tab('Me');
  await phone.link('Edit profile');
  const buffer = await sharp({ create: { width: 600, height: 400, channels: 3, background: 'teal' } })
    .png()
    .toBuffer();
  await phone.page.locator('input[type=file]').setInputFiles({ name: 'me.png', mimeType: 'image/png', buffer });
  await phone.sheet.locator('.button.primary').click();
  await phone.button('Remove photo').waitFor();
  await phone.page.getByLabel('Name', { exact: true }).fill('Ida {{1+1}}');
  await phone.page.getByLabel('Work or study').fill('Boat builder');
  await phone.page.getByLabel('Interests').fill('Sailing, 茶, sailing');
  await phone.button('Save').click();
  await waitFor(() => seen()?.name === 'Ida {{1+1}}');
  const { id, avatar } = seen();
  expect((await fetch(stack.url + avatar)).status).toBe(200);
  await phone.sees(`Ida {{1+1}} ${tagOf(id)}`);

  await phone.button('Create an account').click();
  await phone.submit({ Username: 'Ida', Password: 'a long password' }, 'Create account');
  await phone.readRecoveryCode();

  await phone.link('Devices');
  await phone.button('Add a device').click();
  const code = await phone.sheet.getByText(CODE).textContent();
  await phone.sheet.getByRole('img').evaluate((image) => image.decode());
  const laptop = await arrive(DESKTOP, `/me?sheet=device-code#${code}`);
  await laptop.submit({}, 'Continue');
  await phone.sees('A new device has signed in');
  await laptop.tab('Me');
  await laptop.sees('Boat builder');
  expect(await laptop.page.evaluate(() => location.hash)).toBe('');

  await laptop.link('Account and data');
  const [download] = await Promise.all([laptop.page.waitForEvent('download'), laptop.button('Export my data').click()]);
  const files = await unzip(fs.readFileSync(await download.path()));
  expect(JSON.parse(files['profile.json'])).toMatchObject({ id, handle: 'Ida', interests: ['Sailing', '茶'] });
  expect(Object.keys(files).filter((path) => path.startsWith('avatars/'))).toHaveLength(1);

  await laptop.button('Delete everything').click();
  await laptop.button('Delete for good').click();
  await Promise.all([laptop.isSignedOut(), phone.isSignedOut()]);
  await waitFor(async () => !seen() && (await fetch(stack.url + avatar)).status === 404, 10_000);
  expect((await neighbour.call('profile:get', { id })).error.code).toBe('not_found');
  neighbour.close();
});

test('signing in returns to the page asked for, and a guest is warned before a recovery replaces them', async () => {
  const body = { handle: 'Noor', password: 'first password', name: 'Noor' };
  const { recoveryCode } = await http(stack.url, 'POST', '/api/accounts', { body });
  const laptop = await arrive(DESKTOP, '/me/devices');
  await laptop.button('Sign in').click();
  await laptop.submit({ Username: ' noor', Password: 'wrong password' }, 'Sign in');
  await laptop.sees('Wrong username or password.');
  await laptop.submit({ Password: 'first password' }, 'Sign in');
  await laptop.sees('This device');
  await laptop.page.waitForURL('/me/devices');

  const phone = await arrive({ ...PHONE, at: OSLO });
  await phone.enter('Passer-by');
  await phone.tab('Me');
  await phone.link('Account and data');
  await phone.button('Sign in').click();
  await phone.button('Forgot password?').click();
  await phone.sheet.getByText('You’re here as the guest Passer-by').waitFor();
  await phone.submit(
    { Username: 'NOOR', 'Recovery code': recoveryCode.toLowerCase(), 'New password': 'second password' },
    'Reset and sign in',
  );
  await laptop.isSignedOut();
  const reloaded = phone.page.waitForEvent('load');
  expect(await phone.readRecoveryCode()).not.toBe(recoveryCode);
  await reloaded;

  await phone.tab('Me');
  await phone.sees('Noor');
  await phone.link('Account and data');
  await phone.button('Change password').click();
  await phone.submit({ 'Current password': 'second password', 'New password': 'third password' }, 'Save password');
  await phone.sees('Password changed');
  await phone.button('New recovery code').click();
  await phone.submit({ Password: 'third password' }, 'Make a new code');
  await phone.readRecoveryCode();
  await phone.tab('Me');
  await phone.button('Sign out').click();
  await phone.isSignedOut();
});
