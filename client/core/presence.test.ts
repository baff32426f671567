import { cellAt } from '../../protocol/cell.ts';
import { commonRefusals } from '../../protocol/errors.ts';
import { LONGEST_WAIT_MS } from './cell-tracker.ts';
import { FINEST_LASTS_MS } from './precision.ts';
import { appeared, rig, settle } from './testing/rig.ts';

const HOME = { latitude: 48.8566, longitude: 2.3522 };
const AWAY = { latitude: 48.9, longitude: 2.4 };
const SHOWN = { hidden: false };

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('a reconnect sends only the latest cell, as auto, and then watches again', async () => {
  const { channel, fix } = await appeared(HOME);
  channel.become('offline');
  for (const point of [{ latitude: 49, longitude: 3 }, AWAY]) {
    fix(point);
    await settle(LONGEST_WAIT_MS);
  }
  channel.become('online');
  expect(await channel.answer(SHOWN)).toEqual(['location:set', { cell: cellAt(AWAY, 6), auto: true }]);
  expect(await channel.answer()).toEqual(['nearby:watch', { radius: 2000 }]);
});

test('hiding is retried, is not shown as done until acknowledged, and stops moves being sent', async () => {
  const { channel, presence, fix } = await appeared(HOME);
  presence.hide();
  await channel.answer(commonRefusals.too_fast({ retryAfterMs: 2000 }));
  await settle(1999);
  expect(channel.requests).toEqual([]);
  expect(presence.state).toMatchObject({ hidden: false, pending: 'hide' });
  await settle(1);
  expect(await channel.answer()).toEqual(['location:clear', {}]);
  expect(presence.state).toMatchObject({ hidden: true, pending: undefined });
  fix(AWAY);
  await settle(LONGEST_WAIT_MS);
  expect(channel.requests).toEqual([]);
});

test('a wish to hide that was never sent outlives a reload', async () => {
  const { channel, presence, saved } = await appeared(HOME);
  channel.become('offline');
  presence.hide();
  expect(await rig(saved).channel.answer()).toEqual(['location:clear', {}]);
});

test('a hidden user asks again after a resync, in case another device has shown them', async () => {
  const { channel, presence } = await appeared(HOME);
  channel.push('location:choice', { hidden: true, precision: 6 });
  channel.push('resync', {});
  expect(await channel.answer(SHOWN)).toEqual(['location:set', { cell: cellAt(HOME, 6), auto: true }]);
  expect(presence.state.hidden).toBe(false);
});

test('the finest precision ends an hour after it was chosen, across a reload, without a deliberate request', async () => {
  const before = await appeared(HOME);
  before.presence.choosePrecision(7);
  expect(await before.channel.answer(SHOWN)).toEqual(['location:set', { cell: cellAt(HOME, 7) }]);
  await settle(FINEST_LASTS_MS - 1000);

  const { channel, fix, saved } = rig(new Map(before.saved));
  fix(HOME);
  expect(await channel.answer(SHOWN)).toEqual(['location:set', { cell: cellAt(HOME, 7), auto: true }]);
  await channel.answer();
  await settle(1000);
  expect(await channel.answer(SHOWN)).toEqual(['location:set', { cell: cellAt(HOME, 6), auto: true }]);
  expect(rig(saved).precision.state.precision).toBe(6);
});

test('a hidden page stops its position watch', async () => {
  const { setVisible, isWatching } = await appeared(HOME);
  setVisible(false);
  expect(isWatching()).toBe(false);
  setVisible(true);
  expect(isWatching()).toBe(true);
});

test.each([
  ['insecure', { secure: false }],
  ['unsupported', { geolocation: undefined }],
])('an %s browser says so, and keeps the chosen place', (device, overrides) => {
  const { presence, position } = rig(new Map([['proximity:source', '{broken']]), overrides);
  presence.choosePlace({ name: 'Paris', region: '', country: 'FR', cell: 'u09tvw' });
  presence.chooseDevice();
  expect(position.state).toMatchObject({ device, cell: 'u09tvw' });
});
