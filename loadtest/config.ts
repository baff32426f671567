import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { z } from 'zod';
import type { Plan, Scenario, Series } from './scenario.ts';

const MAX_STEPS = 200;

/** A number, or text that is one: flags are text, and people quote numbers in files. */
function number(min: number, max: number, isWhole = true): z.ZodType<number> {
  const rule = `must be a ${isWhole ? 'whole ' : ''}number from ${min} to ${max}`;
  return z.preprocess(
    (value) => (typeof value === 'string' && value.trim() ? Number(value) : value),
    z.number(rule).refine((value) => value >= min && value <= max && (!isWhole || Number.isInteger(value)), rule),
  );
}

const count = number(1, 1_000_000);
const tooMany = `may have at most ${MAX_STEPS} steps`;
const list = z.array(count).min(1, 'needs at least one number').max(MAX_STEPS, tooMany);
const range = z
  .strictObject({ from: count, to: count, step: count })
  .refine(({ from, to }) => from <= to, { path: ['to'], error: 'must not be less than "from"' })
  .refine(({ from, to, step }) => (to - from) / step <= MAX_STEPS - 1, tooMany)
  .transform(({ from, to, step }) => [
    ...Array.from({ length: Math.ceil((to - from) / step) }, (_, index) => from + index * step),
    to,
  ]);

/** Takes `100`, `10,100`, `100:500:100`, a list, or a mapping of from, to and step. */
const concurrency = z.unknown().transform((given, context) => {
  let value = given;
  if (typeof given === 'string') {
    const [from, to, ...step] = given.split(':');
    value = to === undefined ? given.split(',') : { from, to, step: step.join(':') };
  }
  const isRange = typeof value === 'object' && value !== null && !Array.isArray(value);
  const parsed = isRange ? range.safeParse(value) : list.safeParse([value].flat());
  for (const issue of parsed.error?.issues ?? []) context.addIssue({ ...issue });
  return [...new Set(parsed.data)].sort((a, b) => a - b);
});

const names = z.preprocess(
  (value) => [value].flat(),
  z.array(z.string('must be text').trim().min(1, 'must not be empty')),
);

const schema = z.strictObject(
  {
    concurrency: concurrency.optional(),
    repeats: number(1, 100).optional(),
    seconds: number(0.1, 86_400, false).optional(),
    requestsPerConnection: number(1, 1_000_000_000).optional(),
    variants: names.optional(),
    systems: names.optional(),
    peers: z.boolean('must be true or false').optional(),
  },
  'must hold settings, such as "repeats: 3"',
);

export type Config = z.output<typeof schema>;

function check(given: unknown, nameOf: (key: string) => string): Config {
  const { data, error } = schema.safeParse(given);
  if (data) return data;
  const lines = error.issues.map((issue) => {
    const where = nameOf(issue.path.filter((part) => typeof part === 'string').join('.'));
    if (issue.code !== 'unrecognized_keys') return `${where} ${issue.message}.`;
    const known = issue.path.length > 0 ? ['from', 'to', 'step'] : Object.keys(schema.shape);
    return `${where} has no key "${issue.keys.join('", "')}". The keys are ${known.join(', ')}.`;
  });
  throw new Error([...new Set(lines)].join('\n'));
}

function readFile(file: string): Config {
  let given: unknown;
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file));
    // To the parser a lone CR ends no line, so one comment would swallow the whole file.
    given = parse(text.replaceAll(/\r\n?/g, '\n'));
  } catch (cause) {
    throw new Error(`Cannot read ${file} as YAML or JSON in UTF-8: ${(cause as Error).message}`, { cause });
  }
  return check(given, (key) => (key ? `${file}: "${key}"` : file));
}

/** The file's settings, with the flags over them. */
export function readConfig(file: string | undefined, flags: Record<string, unknown>): Config {
  const given = Object.entries(flags).filter(([key, value]) => key in schema.shape && value !== undefined);
  const flagName = (key: string): string => `--${key.replace(/[A-Z]/g, '-$&').replace('.', ': ').toLowerCase()}`;
  return { ...(file === undefined ? {} : readFile(file)), ...check(Object.fromEntries(given), flagName) };
}

const simplify = (text: string): string => text.toLowerCase().replaceAll(/\s/g, '');

/** A whole name picks that one alone. Anything else picks every name that contains it. */
function pick(all: Series[], field: 'name' | 'variant', wanted: string[] | undefined, noun: string): Series[] {
  if (!wanted?.length) return all;
  const known = [...new Set(all.map((series) => series[field]))];
  const picked = wanted.flatMap((text) => {
    const exact = known.filter((name) => simplify(name) === simplify(text));
    const found = exact.length > 0 ? exact : known.filter((name) => simplify(name).includes(simplify(text)));
    if (found.length === 0) throw new Error(`No ${noun} matches "${text}". Choose from:\n  ${known.join('\n  ')}`);
    return found;
  });
  return all.filter((series) => picked.includes(series[field]));
}

export interface PlannedSeries {
  series: Series;
  plan: Plan;
}

export function planSeries(scenario: Scenario, all: Series[], config: Config): PlannedSeries[] {
  const { variants, systems, peers, ...asked } = config;
  return pick(pick(all, 'name', systems, 'system'), 'variant', variants, 'variant').map((series) => ({
    series,
    plan: { ...scenario.plan, ...series.plan, ...asked },
  }));
}
