import type { Browser } from 'playwright-core';
import { colourError, CORNERS, GPS_MARK, heicPhoto, phonePhoto } from '../../services/media/testing/pictures.ts';
import { launchBrowser, type Stack, startStack, waitFor } from '../testing/index.ts';
import { enter } from '../testing/person.ts';
import { PHONE, visit, type Visitor } from './testing/visitor.ts';

let stack: Stack;
let browser: Browser;
let ada: Visitor;
beforeAll(async () => {
  [stack, browser] = await Promise.all([startStack({ instances: 1 }), launchBrowser()]);
  ada = await visit(browser, stack.url, { ...PHONE, at: { latitude: 48.858, longitude: 2.294 } });
  await ada.enter('Ada');
  // The browser's tools do not show a body that is a Blob.
  await ada.context.addInitScript(`
    const { send } = XMLHttpRequest.prototype;
    window.uploads = [];
    XMLHttpRequest.prototype.send = function (body) {
      if (body instanceof Blob) uploads.push(body);
      send.call(this, body);
    };`);
});
afterAll(() => Promise.all([browser.close(), stack.stop()]));

const choose = (buffer: Buffer) =>
  ada.page.locator('input[type=file]').setInputFiles({ name: 'photo', mimeType: 'image/jpeg', buffer });
const uploads = (): Promise<string[]> => ada.page.evaluate('Promise.all(uploads.map((blob) => blob.text()))');
const stage = () => ada.page.getByRole('dialog').getByRole('img', { name: /arrow keys/ });
const shownWidth = async () => (await stage().locator('img').last().boundingBox()).width;

/** Confirms the crop, and gives the avatar that the server made of it. */
async function useCrop() {
  const saved = ada.page.waitForResponse((response) => response.request().method() === 'PATCH');
  await ada.button('Use photo').click();
  const { avatar } = (await (await saved).json()).user;
  await ada.page.locator(`px-avatar img[src="${avatar}"]`).first().waitFor();
  return (await ada.context.request.get(avatar)).body();
}
const allOf = (corner: number) => Array(4).fill(CORNERS[corner]);

test('an avatar is cropped by wheel and drag, and leaves without its position', async () => {
  await ada.page.goto('/me/profile');
  await choose(await phonePhoto(1500, 1000));
  await stage().hover();
  const fitting = await shownWidth();
  await ada.page.mouse.wheel(0, -500);
  await waitFor(async () => (await shownWidth()) > 3 * fitting);
  await ada.page.mouse.down();
  await ada.page.mouse.move(-900, 2000, { steps: 3 });
  await ada.page.mouse.up();
  expect(await colourError(await useCrop(), allOf(1))).toBeLessThan(9);
  expect((await uploads()).map((body) => body.includes(GPS_MARK))).toEqual([false]);
});

test('a HEIC, which this browser cannot read, is cropped by pinch and keyboard', async () => {
  await choose(heicPhoto());
  const { x, y, width, height } = await stage().boundingBox();
  const fingers = (gap: number) => [-gap, gap].map((dx, id) => ({ id, x: x + width / 2 + dx, y: y + height / 2 }));
  const touch = await ada.context.newCDPSession(ada.page);
  await touch.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: fingers(30) });
  await touch.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: fingers(90) });
  await touch.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await waitFor(async () => Math.abs((await shownWidth()) - 3 * 1.5 * width) < 5);
  for (const key of Array(10).fill(['ArrowLeft', 'ArrowDown']).flat()) await ada.page.keyboard.press(key);
  expect(await colourError(await useCrop(), allOf(2))).toBeLessThan(9);
  expect(ada.errors).toEqual([]);
});

test('a file that is no photo is refused in words, and Escape leaves a crop unsent', async () => {
  await choose(Buffer.from('Only some text.'));
  await ada.sees('That file isn’t a photo we can use');
  const before = (await uploads()).length;
  await choose(await phonePhoto());
  await stage().waitFor();
  await ada.page.keyboard.press('Escape');
  await ada.page.locator('.cropper').waitFor({ state: 'detached' });
  expect(await uploads()).toHaveLength(before);
});

test('a photo in a chat leaves small, upright and without its position, and opens in a viewer', async () => {
  const { page } = ada;
  const ben = await enter(stack.url, 'Ben');
  const { user } = await (await ada.context.request.get('/api/me')).json();
  await ben.must('chat:send', { to: user.id, clientId: 'hello', text: 'Hello' });
  await page.goto(`/chats/${ben.id}`);
  await ada.button('Accept').click();
  await ada.button('Add photos').waitFor();
  await choose(await phonePhoto(3000, 2000));
  await ada.button(/^Send$/).click();
  const { media } = await waitFor(() => ben.received('chat:message').find((message) => message.media) ?? false);
  ben.close();
  expect((await uploads()).map((body) => body.includes(GPS_MARK))).toEqual([false]);
  const size = await page.evaluate('createImageBitmap(uploads[0]).then(({ width, height }) => [width, height])');
  expect(size).toEqual([2048, 1365]);
  expect(await colourError(await (await ada.context.request.get(media.url)).body())).toBeLessThan(9);

  await ada.button('Open photo').waitFor();
  const viewer = page.getByRole('dialog', { name: 'Photo' });
  for (const leave of [() => page.keyboard.press('Escape'), () => page.goBack(), () => ada.button('Close').click()]) {
    await ada.button('Open photo').click();
    await waitFor(async () => Math.round(await shownWidth()) === PHONE.viewport.width);
    await ada.button('Zoom in').click();
    await waitFor(async () => (await shownWidth()) > 2 * PHONE.viewport.width);
    await leave();
    await viewer.waitFor({ state: 'detached' });
    await page.waitForURL(`/chats/${ben.id}`);
    await page.locator('.photo-thumbnail:focus').waitFor();
  }
});
