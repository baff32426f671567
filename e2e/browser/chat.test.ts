import type { Browser } from 'playwright-core';
import sharp from 'sharp';
import { WINDOW } from '../../client/core/chat/thread.ts';
import { launchBrowser, type Stack, startStack, waitFor } from '../testing/index.ts';
import { enter as enterByProtocol, type Person } from '../testing/person.ts';
import { DESKTOP, PHONE, visit, type Visitor } from './testing/visitor.ts';

const LISBON = { latitude: 38.713912, longitude: -9.139421 };
const OSLO = { latitude: 59.913868, longitude: 10.752245 };
const HOSTILE = '{{constructor.constructor("alert(1)")()}} <img src=x onerror=alert(1)> javascript:alert(1)';

let stack: Stack;
let browser: Browser;
let visitors: Visitor[] = [];
let peers: Person[] = [];

async function arrive(name: string, options) {
  const visitor = await visit(browser, stack.url, options);
  visitors.push(visitor);
  await visitor.enter(name);
  const { page } = visitor;
  const field = page.getByRole('textbox', { name: 'Write a message' });
  const log = page.getByRole('log');
  const bubble = (text: string | RegExp) =>
    log.locator('.bubble').filter({ has: page.locator('px-linked-text', { hasText: text }) });
  return {
    ...visitor,
    id: (await page.evaluate(async () => (await fetch('/api/me')).json())).user.id,
    field,
    log,
    bubble,
    texts: () => log.locator('px-linked-text').allTextContents(),
    marked: (text: string, name: string) => bubble(text).getByRole('img', { name, exact: true }).waitFor(),
    choose: (name: string) => page.getByRole('dialog').getByRole('button', { name, exact: true }).click(),
    async say(text: string) {
      await field.fill(text);
      await visitor.button(/^Send$/).click();
    },
  };
}

/** Someone who speaks the protocol, and has sent a request. */
async function requester(name: string, to: string) {
  const peer = await enterByProtocol(stack.url, name);
  peers.push(peer);
  let count = 0;
  const say = (text: string, more = {}) => peer.must('chat:send', { to, clientId: `c${count++}`, text, ...more });
  await say('Hello');
  return { ...peer, say };
}

/** A visitor in an accepted conversation with such a person. */
async function chatting() {
  const user = await arrive('Test User', { ...DESKTOP, at: OSLO });
  const peer = await requester('Test Peer', user.id);
  await user.page.goto(`/chats/${peer.id}`);
  await user.button('Accept').click();
  await user.button('Not now').last().click();
  return { user, peer };
}

beforeAll(async () => {
  stack = await startStack({ instances: 1 });
  browser = await launchBrowser();
});

afterEach(async () => {
  const finished = visitors;
  for (const peer of peers) peer.close();
  visitors = [];
  peers = [];
  await Promise.all(finished.map(({ context }) => context.close()));
  const errors = finished.flatMap((visitor) => visitor.errors);
  expect(errors.filter((error) => !error.includes('ERR_INTERNET_DISCONNECTED'))).toEqual([]);
});

afterAll(async () => {
  await browser?.close();
  await stack?.stop();
});

test('two people meet, request, accept, chat, send a photo, go offline and catch up, block', async () => {
  const ada = await arrive('Ada', { ...PHONE, at: LISBON });
  const ben = await arrive('Ben', { ...DESKTOP, at: LISBON });

  await ada.row('Ben').click();
  await ada.choose('Message');
  await ada.sees('3 texts left');
  for (const text of ['One', 'Two', 'Three']) await ada.say(text);
  await ada.sees('Waiting for Ben to accept');
  await ada.marked('Three', 'Sent');

  await ben.tab('Chats 1 unread');
  await ben.page.getByRole('link', { name: '1 person wants to chat' }).click();
  await ben.page.getByRole('link', { name: 'Ada' }).click();
  await ben.button('Accept').click();
  await ada.marked('Three', 'Read');

  await ben.bubble('Two').hover();
  await ben.log.locator('.message', { hasText: 'Two' }).getByRole('button', { name: 'Reply' }).click();
  await ben.field.fill('Hi Ada');
  await ada.button('typing…').waitFor();
  await ben.field.press('Enter');
  await ada.bubble('Hi Ada').getByRole('button', { name: 'You Two' }).waitFor();

  await ada.field.fill('First line');
  await ada.field.press('Enter');
  expect(await ada.field.inputValue()).toBe('First line\n');

  const buffer = await sharp({ create: { width: 900, height: 600, channels: 3, background: 'teal' } })
    .jpeg()
    .toBuffer();
  await ada.page.locator('px-composer input').setInputFiles({ name: 'view.jpg', mimeType: 'image/jpeg', buffer });
  await ada.say('The view');
  await waitFor(() =>
    ben
      .bubble('The view')
      .locator('img')
      .evaluate((image) => image.naturalWidth > 0),
  );

  await ada.context.setOffline(true);
  await ada.sees('Offline');
  await ada.say('From the tunnel');
  await ada.marked('From the tunnel', 'Sending');
  await ben.say('Still there?');
  await ben.marked('Still there?', 'Sent');
  await ben.bubble('Hi Ada').hover();
  await ben.log.locator('.message', { hasText: 'Hi Ada' }).getByRole('button', { name: 'More' }).click();
  await ben.choose('Delete for everyone');
  await ben.sees('Delete this message?');
  await ben.choose('Delete for everyone');
  await ben.sees('Message deleted');
  await ada.context.setOffline(false);
  await ada.marked('From the tunnel', 'Read');
  await ada.sees('Message deleted');
  await ben.marked('Still there?', 'Read');
  for (const side of [ada, ben])
    expect(await side.texts()).toEqual(['One', 'Two', 'Three', 'The view', 'Still there?', 'From the tunnel']);

  await ben.button('Chat details').click();
  await ben.choose('Block');
  await ben.sees('Block Ada?');
  await ben.choose('Block');
  await ben.sees('No chats yet');
  await ada.sees('This chat isn’t available');
  await ben.page.goto('/me/blocked');
  await ben.button('Unblock').click();
  await ada.bubble('From the tunnel').waitFor();
  await ben.tab('Nearby');
  await ben.row('Ada').click();
  await ben.choose('Block');
  await ben.sees('Block Ada?');
  await ben.choose('Block');
  await ben.row('Ada').waitFor({ state: 'detached' });
}, 90_000);

test('Enter does not send during composition, and text stays text apart from web links', async () => {
  const { user, peer } = await chatting();
  const devtools = await user.context.newCDPSession(user.page);
  await user.field.focus();
  await devtools.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await devtools.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
  await devtools.send('Input.insertText', { text: '日本' });
  await user.field.press('Shift+Enter');
  await devtools.send('Input.insertText', { text: 'שלום 👋' });
  await user.field.press('Enter');
  await user.marked('日本', 'Sent');
  expect(user.requests('chat:send').map(({ text }) => text)).toEqual(['日本\nשלום 👋']);

  const text = `${HOSTILE} ftp://example.org/file (https://example.org/a?b=1).`;
  await peer.say(text);
  await user.bubble('onerror').waitFor();
  expect((await user.texts()).at(-1)).toBe(text);
  const links = await user
    .bubble('onerror')
    .locator('px-linked-text *')
    .evaluateAll((all) => all.map((a) => [a.getAttribute('href'), a.rel]));
  expect(links).toEqual([['https://example.org/a?b=1', 'noopener noreferrer']]);
});

test('unsent messages and a draft outlive the page, a refusal keeps its text, and signing out wipes them', async () => {
  const { user, peer } = await chatting();
  await user.context.setOffline(true);
  await user.sees('Offline');
  for (const text of ['First', 'Second']) await user.say(text);
  await user.field.fill('Half a thought');
  const shelved = () =>
    user.page.evaluate(
      () =>
        new Promise((resolve) => {
          indexedDB.open('proximity:outbox').onsuccess = ({ target }) => {
            const count = target.result.transaction('outbox').objectStore('outbox').count();
            count.onsuccess = () => resolve(count.result);
          };
        }),
    );
  await waitFor(async () => (await shelved()) === 2);
  await user.page.goto('about:blank');
  await user.context.setOffline(false);
  const otherTab = await user.context.newPage();
  await Promise.all([user.page, otherTab].map((page) => page.goto(`/chats/${peer.id}`)));
  await user.marked('Second', 'Sent');
  expect(await user.field.inputValue()).toBe('Half a thought');
  const { messages } = await peer.must('chat:history', { with: user.id });
  expect(messages.map(({ text }) => text)).toEqual(['Hello', 'First', 'Second']);

  const buffer = Buffer.from('Not a photo');
  await user.page.locator('px-composer input').setInputFiles({ name: 'a.jpg', mimeType: 'image/jpeg', buffer });
  await user.say('Refused');
  await user.marked('Refused', 'Not sent');
  await otherTab.getByRole('log').getByText('Not sent.').waitFor();
  await otherTab.close();
  await user.field.fill('A secret');
  await user.page.evaluate(() => fetch('/api/sessions/current', { method: 'DELETE' }));
  await user.page.waitForURL((url) => !url.pathname.startsWith('/chats'));
  await user.page.getByLabel('Your name').waitFor();
  await waitFor(async () => (await shelved()) === 0);
  expect(await user.page.evaluate(() => JSON.stringify(localStorage))).not.toContain('secret');
  // The browser logs the refused upload.
  expect(user.errors.splice(0).filter((error) => !/status of 415|DISCONNECTED/.test(error))).toEqual([]);
});

test('photos come by paste and drop; a chat is muted, deleted, and outlives its other account', async () => {
  const { user, peer } = await chatting();
  await user.field.evaluate(async (field) => {
    const canvas = new OffscreenCanvas(40, 40);
    canvas.getContext('2d').fillRect(0, 0, 40, 40);
    const data = new DataTransfer();
    data.items.add(new File([await canvas.convertToBlob()], 'square.png'));
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData: data, bubbles: true }));
    data.items.clear();
    data.items.add(new File([await canvas.convertToBlob()], 'another.png'));
    field.dispatchEvent(new DragEvent('drop', { dataTransfer: data, bubbles: true }));
  });
  await user.button('Remove photo').nth(1).waitFor();
  await user.field.press('Enter');
  await user.log.locator('px-photo').nth(1).waitFor();

  await user.button('Chat details').click();
  await user.page.getByRole('switch', { name: 'Mute' }).click();
  await user.page.getByRole('switch', { checked: true }).waitFor();
  await user.choose('Delete conversation');
  await user.sees('Delete this conversation?');
  await user.choose('Delete conversation');
  await user.sees('No chats yet');
  await peer.say('Again');
  const entry = user.page.getByRole('link', { name: /Again.*Muted.*1 unread/ });
  await entry.waitFor();
  expect(await user.page.title()).toBe('Chats · Proximity');
  await entry.click();
  await user.bubble('Again').waitFor();
  expect(await user.log.locator('.bubble').count()).toBe(1);

  await peer.http('DELETE', '/api/me', {});
  await user.sees('This person has deleted their account');
  await user.log.getByText('Message deleted').waitFor();
}, 60_000);

test('a long history opens at the first unread message, and pages both ways in place with few rows', async () => {
  const { user, peer } = await chatting();
  await user.page.goto('about:blank');
  for (let seq = 2; seq < 600; seq++) await peer.say(`Number ${seq}.`);
  await peer.say('The end', { replyTo: 20 });
  await user.page.goto(`/chats/${peer.id}`);
  await user.sees('Unread messages');
  const inView = (text: string) =>
    waitFor(() =>
      user.bubble(text).evaluate((bubble) => {
        const { top, bottom } = bubble.getBoundingClientRect();
        const box = bubble.closest('[role=log]').getBoundingClientRect();
        return top >= box.top && bottom <= box.bottom;
      }),
    );
  await inView('Number 2.');
  const conversation = async () => (await peer.must('chat:conversation', { with: user.id })).conversation;
  await waitFor(async () => (await conversation()).theirRead > 2);
  expect((await conversation()).theirRead).toBeLessThan(40);

  await user.button('Jump to latest').click();
  await inView('The end');
  await waitFor(async () => (await conversation()).theirRead === 600);

  for (const edge of ['start', 'start', 'start', 'start', 'end', 'end']) {
    const { seq, bottom } = await user.log.evaluate((box, edge) => {
      box.scrollTop = edge === 'start' ? 0 : box.scrollHeight;
      const row = [...box.querySelectorAll('[data-seq]')].at(edge === 'start' ? 0 : -1);
      return { seq: Number(row.dataset.seq), bottom: row.getBoundingClientRect().bottom };
    }, edge);
    await user.log.locator(`[data-seq="${edge === 'start' ? seq - 1 : seq + 1}"]`).waitFor();
    const { y, height } = await user.log.locator(`[data-seq="${seq}"]`).boundingBox();
    expect(Math.abs(y + height - bottom)).toBeLessThan(2);
    expect(await user.log.locator('[data-seq]').count()).toBeLessThanOrEqual(WINDOW);
  }

  await user.bubble('The end').getByRole('button', { name: 'Number 20.' }).click();
  await inView('Number 20.');
}, 60_000);

test('a crowd of requests is one row and few calls, and can be paused and declined at once', async () => {
  const user = await arrive('Popular', { ...PHONE, at: OSLO });
  await user.tab('Chats');
  await user.sees('No chats yet');
  const callsBefore = user.sent.length;
  for (let count = 0; count < 70; count++) await requester('Same Name', user.id);
  const folder = user.page.getByRole('link', { name: '70 people want to chat' });
  await folder.waitFor();
  expect(user.sent.length - callsBefore).toBeLessThan(15);

  await folder.click();
  const rows = user.page.getByRole('link', { name: /Same Name\s*#\w{4}/ });
  await waitFor(async () => (await rows.last().scrollIntoViewIfNeeded(), (await rows.count()) === 70));
  await user.page.getByRole('switch', { name: 'Pause new requests' }).click();
  await user.page.getByRole('switch', { checked: true }).waitFor();
  await expect(requester('Late', user.id)).rejects.toThrow('requests_paused');
  await user.button('Decline all').click();
  await user.choose('Decline all');
  await user.sees('No requests');
}, 60_000);
