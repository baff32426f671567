import type { Browser } from 'playwright-core';
import { boundsOf, cellAt } from '../../protocol/cell.ts';
import { launchBrowser, type Stack, startStack, waitFor } from '../testing/index.ts';
import { enter as enterByProtocol } from '../testing/person.ts';
import { DESKTOP, PHONE, visit, type Visitor } from './testing/visitor.ts';

// Each test has a town of its own, since people linger for a few seconds after their page closes.
const LONDON = { latitude: 51.508731, longitude: -0.126317 };
const SAME_CELL = { latitude: 51.507219, longitude: -0.123482 };
const REYKJAVIK = { latitude: 64.146582, longitude: -21.942635 };
const ACROSS_LONDON = { latitude: 51.552764, longitude: -0.126953 };
const TOKYO = { latitude: 35.681236, longitude: 139.767125 };
const SAO_PAULO = { latitude: -23.547512, longitude: -46.636118 };
const NAIROBI = { latitude: -1.286389, longitude: 36.817223 };
const SYDNEY = { latitude: -33.868819, longitude: 151.209295 };
const COORDINATE = /latitude|longitude|\d\.\d{3}/;

let stack: Stack;
let browser: Browser;
let visitors: Visitor[] = [];

async function arrive(options) {
  const visitor = await visit(browser, stack.url, options);
  visitors.push(visitor);
  return visitor;
}

async function enter(name: string, options) {
  const visitor = await arrive(options);
  await visitor.enter(name);
  return visitor;
}

beforeAll(async () => {
  stack = await startStack();
  browser = await launchBrowser();
});

afterEach(async () => {
  const finished = visitors;
  visitors = [];
  await Promise.all(finished.map(({ context }) => context.close()));
  expect(finished.flatMap(({ errors }) => errors)).toEqual([]);
  const sent = finished.flatMap((visitor) => visitor.sent);
  expect(sent.filter((text) => COORDINATE.test(text.replace(stack.url, '')))).toEqual([]);
  expect(sent.filter((text) => text.startsWith('http') && !text.startsWith(stack.url))).toEqual([]);
});

afterAll(async () => {
  await browser?.close();
  await stack?.stop();
});

test('two people, on a phone and a desktop, see each other appear, move and leave', async () => {
  const hostile = '{{1+1}}<b>Bo';
  const ada = await enter('Ada', { ...PHONE, at: LONDON });
  await ada.sees('Nobody within 200 km yet');
  const bo = await enter(hostile, { ...DESKTOP, at: SAME_CELL });
  await ada.row(hostile).getByText('In your area').waitFor();
  await bo.row('Ada').getByText('In your area').waitFor();
  await bo.sees('Near London');
  expect(await ada.row(hostile).locator('strong').textContent()).toBe(hostile);
  await ada.page.getByRole('group', { name: 'Radar' }).getByRole('button', { name: hostile }).click();
  await ada.page.getByRole('dialog').getByRole('heading', { name: hostile }).waitFor();
  await ada.page.goBack();

  await bo.moveTo(ACROSS_LONDON);
  await ada.row(hostile).getByText('About 5 km away').waitFor();
  await ada.sees('Nobody within 2 km, so we widened the search to 10 km.');
  expect(bo.requests('location:set').at(-1)).toEqual({ cell: cellAt(ACROSS_LONDON, 6), auto: true });

  await bo.page.close();
  await ada.row(hostile).waitFor({ state: 'detached' });
});

test('two people in opposite corners of one cell send the same, and look the same to a third', async () => {
  const cell = cellAt(REYKJAVIK, 6);
  const { south, west, north, east } = boundsOf(cell);
  const corners = [
    { latitude: south + 0.0001, longitude: west + 0.0001 },
    { latitude: north - 0.0001, longitude: east - 0.0001 },
  ];
  const watcher = await enterByProtocol(stack.url, 'Watcher');
  await watcher.appear(cell);
  const traffic = [];
  for (const at of corners) {
    const twin = await enter('Twin', { ...PHONE, at });
    await twin.row('Watcher').waitFor();
    await twin.sees('Near Reykjavík');
    traffic.push(twin.sent.toSorted());
  }
  expect(traffic[0].join()).toContain(cell);
  expect(traffic[1]).toEqual(traffic[0]);

  const twins = () => [...watcher.nearby.values()].filter(({ name }) => name === 'Twin');
  await waitFor(() => twins().length === 2);
  expect({ ...twins()[0], id: '' }).toEqual({ ...twins()[1], id: '' });
  watcher.close();
});

test('hiding holds through a reload and a change of precision, until the user comes back', async () => {
  const cy = await enter('Cy', { ...PHONE, at: TOKYO });
  const di = await enter('Di', { ...DESKTOP, at: TOKYO });
  await di.row('Cy').waitFor();
  await cy.button('Visible').click();
  await cy.page.getByRole('switch', { name: 'Hide me', name: 'Hide me' }).click();
  await cy.page.getByRole('switch', { name: 'Hide me', checked: true }).waitFor();
  await di.row('Cy').waitFor({ state: 'detached' });
  await cy.page.getByRole('radio', { name: 'District' }).check();
  await cy.button('Close').click();
  await cy.page.getByRole('dialog').waitFor({ state: 'hidden' });

  await cy.page.reload();
  await cy.sees('You’re hidden');
  await waitFor(() => cy.requests('location:set').length === 2);
  expect(cy.requests('location:set')[1]).toEqual({ cell: cellAt(TOKYO, 5), auto: true });

  await cy.button('Show me again').click();
  await di.row('Cy').waitFor();
  await cy.row('Di').waitFor();
  expect(await cy.page.locator('.segments span').allTextContents()).toEqual(
    ['10 km', '50 km', '200 km'].map((text) => text.replace(' ', '\u00a0')),
  );
});

test('someone who denies their location picks a place by name, which survives a reload', async () => {
  const eve = await enter('Eve', { ...DESKTOP, at: SAO_PAULO });
  const fay = await enter('Fay', PHONE);
  await fay.sees('Location is blocked for this site');
  await fay.button('Choose a place').click();
  await fay.sees('GeoNames');
  await fay.page.getByRole('searchbox').fill('  SAO paulo');
  await fay.button('São Paulo Brazil').first().click();
  await fay.row('Eve').waitFor();
  await eve.row('Fay').waitFor();

  await fay.page.reload();
  await fay.row('Eve').waitFor();
  expect(fay.sent.filter((text) => /paulo/i.test(text))).toEqual([]);
});

test('the page reconnects by itself, and a wish to hide made offline is not shown as done until it is', async () => {
  const gus = await enter('Gus', { ...PHONE, at: NAIROBI });
  await gus.sees('Visible');
  await gus.sees('Near Nairobi');
  await gus.context.setOffline(true);
  await gus.sees('Offline. Reconnecting…');
  const hal = await enter('Hal', { ...DESKTOP, at: NAIROBI });
  await gus.context.setOffline(false);
  await gus.row('Hal').waitFor();
  await hal.row('Gus').waitFor();

  await gus.context.setOffline(true);
  await gus.sees('Offline. Reconnecting…');
  await gus.tab('Me');
  await gus.page.getByRole('switch', { name: 'Hide me', checked: false }).click();
  await gus.sees('Others may still see you');
  expect(await gus.page.getByRole('switch', { name: 'Hide me' }).isChecked()).toBe(false);
  await gus.context.setOffline(false);
  await gus.page.getByRole('switch', { name: 'Hide me', checked: true }).waitFor();
  await hal.row('Gus').waitFor({ state: 'detached' });
  // The browser logs each attempt that fails while it is offline.
  gus.errors = gus.errors.filter((error) => !error.includes('ERR_INTERNET_DISCONNECTED'));
});

test('a name is required, a guest is warned before signing out, and nothing stays on the device', async () => {
  const ivy = await arrive({ ...PHONE, at: SYDNEY });
  await ivy.button('Continue with my location').click();
  await ivy.sees('Enter a name');
  await ivy.enter('Ivy');
  await ivy.sees('Near Sydney');
  const otherTab = await ivy.context.newPage();
  await otherTab.goto('/me');
  await otherTab.getByRole('heading', { name: 'Ivy' }).waitFor();

  await ivy.tab('Me');
  await ivy.button('Sign out').click();
  await ivy.sees('can’t be recovered');
  await ivy.button('Sign out for good').click();
  await ivy.page.getByLabel('Your name').waitFor();
  await otherTab.getByLabel('Your name').waitFor();
  expect(await ivy.page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
});
