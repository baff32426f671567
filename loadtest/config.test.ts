import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { planSeries, readConfig } from './config.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'proximity-test-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

function read(text, flags = {}) {
  const file = path.join(folder, 'plan.yml');
  fs.writeFileSync(file, text);
  return readConfig(file, flags);
}

test.each([
  'concurrency: { from: 10, to: 35, step: 10 }\nrepeats: 2',
  '\uFEFF# A comment\r\nconcurrency:\r\n  from: 10\r\n  to: 35\r\n  step: 10\r\nrepeats: "2" # twice\r\n',
  '{\n\t"concurrency": [35, 10, 20, 30, 10],\n\t"repeats": 2\n}',
  '# Old line endings\rconcurrency: 10, 20, 30, 35\rrepeats: 2',
])('reads %j', (text) => {
  expect(read(text)).toEqual({ concurrency: [10, 20, 30, 35], repeats: 2 });
});

test('puts flags over the file', () => {
  const config = read('repeats: 2\nseconds: 5', { seconds: '0.5', concurrency: '1:5:2', json: true });
  expect(config).toEqual({ repeats: 2, seconds: 0.5, concurrency: [1, 3, 5] });
});

test.each([
  ['repeats: 0', '"repeats" must be a whole number from 1 to 100'],
  ['repeat: 2', 'has no key "repeat"'],
  ['concurrency: { from: 10, to: 5, step: 1 }', '"concurrency.to" must not be less'],
  ['concurrency: { from: 10, to: 50 }', '"concurrency.step" must be'],
  ['concurrency: { from: 1, to: 100000, step: 1 }', '"concurrency" may have at most 200 steps'],
  ['concurrency: 1,000', '"concurrency" must be a whole number'],
  ['concurrency:', '"concurrency" must'],
  ['- 1', 'must hold settings'],
  ['', 'must hold settings'],
  ['repeats: 1\nrepeats: 2', 'line 2'],
])('refuses %j and says why', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('names the flag that is wrong', () => {
  expect(() => readConfig(undefined, { requestsPerConnection: 'x' })).toThrow('--requests-per-connection must be');
});

describe('planning', () => {
  const scenario = { plan: { concurrency: [1], repeats: 1, seconds: 5 } };
  const all = ['city', 'city, 7 characters', 'venue'].map((variant) => ({ name: 'a', variant, plan: { seconds: 9 } }));
  const variants = (...wanted) => planSeries(scenario, all, { variants: wanted }).map(({ series }) => series.variant);

  test("puts the operator's settings over the series' over the scenario's", () => {
    expect(planSeries(scenario, all, { repeats: 3 })[0].plan).toEqual({ concurrency: [1], repeats: 3, seconds: 9 });
    expect(planSeries(scenario, all, { seconds: 2 })[0].plan.seconds).toBe(2);
  });

  test('picks variants by a whole name or a part, in any case', () => {
    expect(variants('City')).toEqual(['city']);
    expect(variants('city,7', 'VEN')).toEqual(['city, 7 characters', 'venue']);
    expect(() => variants('moon')).toThrow(/No variant matches "moon"[^]*venue/);
  });
});
