import * as z from 'zod';
import { CELL_PATTERN } from './cell.ts';
import { commonRefusals } from './errors.ts';
import { NAME_MAX_CODE_POINTS } from './limits.ts';

export const nothing = z.object({});

/** Ids go into Redis keys and topics, so they hold nothing that has a meaning there. */
export const id = z.string().regex(/^[\w-]{1,64}$/, 'Expected an id');

/** A file that a gateway has taken in: its name in storage, and the one-time key that it is encrypted with. */
export const upload = z.object({ name: z.string(), key: z.string() });
export type Upload = z.infer<typeof upload>;

export const cell = z.string().regex(CELL_PATTERN, 'Expected a geohash of 5, 6 or 7 characters').toLowerCase();

/** Text of up to `max` code points. More is `too_large`, not `invalid`. */
export function text(max: number, base: z.ZodString = z.string()): z.ZodString {
  const fits = (value: string): boolean =>
    value.length <= max || (value.length <= 2 * max && Array.from(value).length <= max);
  return base
    .refine(fits, { error: `Expected at most ${max} characters`, params: { tooLong: true } })
    .meta({ maxLength: max });
}

/** One line as people type or paste it: breaks and control characters become a space, and the ends are trimmed. */
export function line(max: number): z.ZodString {
  const tidy = (value: string): string => value.toWellFormed().replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' ');
  return text(max, z.string().overwrite(tidy).trim());
}

const VISIBLE = /[^\s\p{Default_Ignorable_Code_Point}\u2800]/u;

export const name = line(NAME_MAX_CODE_POINTS).refine((value) => VISIBLE.test(value), 'Expected a visible name');

/** Checks input from outside, and throws a `Refusal` that names the field at fault. */
export function parse<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const { issues } = result.error;
  const tooLong = issues.find((issue) => issue.code === 'custom' && issue.params?.tooLong === true);
  const issue = tooLong ?? issues[0];
  const field = issue?.path.join('.');
  const message = `${field ? `${field}: ` : ''}${issue?.message}`.slice(0, 200);
  throw tooLong ? commonRefusals.too_long({ message }) : commonRefusals.bad_input({ message });
}
