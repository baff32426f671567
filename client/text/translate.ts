import type { ErrorBody } from '../../protocol/errors.ts';
import type { Band } from '../core/geometry.ts';
import { en } from './en.ts';

export type TextKey = keyof typeof en;
/** `{name}` marks a parameter. A text with plural forms chooses one by its `count` parameter. */
type Message = string | ({ other: string } & Partial<Record<Intl.LDMLPluralRule, string>>);

const LOCALE = 'en';
const catalogue: Record<TextKey, Message> = en;
const plurals = new Intl.PluralRules(LOCALE);
const numbers = new Intl.NumberFormat(LOCALE);
const meters = new Intl.NumberFormat(LOCALE, { style: 'unit', unit: 'meter', maximumSignificantDigits: 2 });
const kilometers = new Intl.NumberFormat(LOCALE, { style: 'unit', unit: 'kilometer', maximumSignificantDigits: 2 });
const times = new Intl.DateTimeFormat(LOCALE, { timeStyle: 'short' });
const dates = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium' });
const countries = new Intl.DisplayNames(LOCALE, { type: 'region' });

export function t(key: TextKey, parameters: Record<string, string | number> = {}): string {
  const message = catalogue[key];
  const text =
    typeof message === 'string' ? message : (message[plurals.select(Number(parameters.count))] ?? message.other);
  return text.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = parameters[name] ?? '';
    return typeof value === 'number' ? numbers.format(value) : value;
  });
}

/** A server newer than this page can give a reason that the catalogue lacks. */
export function failureText({ reason }: ErrorBody): string {
  const key = `error.${reason}`;
  return t(key in catalogue ? (key as TextKey) : 'error.fault');
}

export function lengthText(lengthMeters: number): string {
  const text = lengthMeters < 995 ? meters.format(lengthMeters) : kilometers.format(lengthMeters / 1000);
  return text.replace(' ', '\u00a0');
}

export function bandText(band: Band): string {
  return band.kind === 'here' ? t('distance.here') : t(`distance.${band.kind}`, { length: lengthText(band.meters) });
}

export function timeText(epochMs: number): string {
  return times.format(epochMs);
}

export function dateText(epochMs: number): string {
  return dates.format(epochMs);
}

/** Some parts of a date, such as its weekday alone. */
export function datePartsText(epochMs: number, parts: Intl.DateTimeFormatOptions): string {
  return new Date(epochMs).toLocaleDateString(LOCALE, parts);
}

export function countryName(code: string): string {
  return countries.of(code) ?? code;
}
