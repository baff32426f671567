import fs from 'node:fs';
import path from 'node:path';
import { en } from './en.ts';
import { failureText, t } from './translate.ts';

test('every key that a template names is in the catalogue', () => {
  const client = path.join(import.meta.dirname, '..');
  const keys = fs
    .readdirSync(client, { recursive: true })
    .filter((file) => file.endsWith('.html'))
    .flatMap((file) => fs.readFileSync(path.join(client, file), 'utf8').match(/(?<=')[a-z]+\.[\w.]+(?=')/g) ?? []);
  expect(keys).toContain('nearby.title');
  // A key that ends in a dot is completed by the template.
  const isKnown = (key) => (key.endsWith('.') ? Object.keys(en).some((known) => known.startsWith(key)) : key in en);
  expect(keys.filter((key) => !isKnown(key))).toEqual([]);
});

test('plurals and numbers follow the language, and a parameter is never read as a template', () => {
  expect([1, 1200].map((count) => t('nearby.count', { count }))).toEqual(['1 person nearby', '1,200 people nearby']);
  expect(t('place.near', { name: '{name} $&' })).toBe('Near {name} $&');
});

test('a reason from a newer server still gets a text', () => {
  expect(failureText({ reason: 'not_invented_yet' })).toBe(en['error.fault']);
});
