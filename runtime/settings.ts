import * as z from 'zod';

export const onOff = z.enum(['on', 'off']).transform((value) => value === 'on');

/** Reads settings from the environment. A blank one counts as unset, and the error names each one at fault. */
export function readSettings<Shape extends z.ZodRawShape>(
  shape: Shape,
  environment: NodeJS.ProcessEnv = process.env,
): z.output<z.ZodObject<Shape>> {
  const given = Object.fromEntries(Object.keys(shape).map((name) => [name, environment[name]?.trim() || undefined]));
  const result = z.object(shape).safeParse(given);
  if (result.success) return result.data;
  throw new Error(result.error.issues.map((issue) => `${issue.path.join('.')}: ${issue.message}`).join('\n'));
}

const originList = z
  .string()
  .transform((list) => list.split(/[\s,]+/).filter(Boolean))
  .pipe(z.array(z.url({ protocol: /^https?$/, error: 'must list origins, such as https://push.example.org' })))
  .transform((urls) => urls.map((url) => new URL(url).origin));

/** What an operator may set for every role. */
export const operatorSettings = {
  PROXIMITY_RATE_LIMITS: onOff.default(true),
  PROXIMITY_LOADTEST_TOKEN: z
    .string()
    .regex(/^[!-~]{32,256}$/, 'must be 32 to 256 ASCII characters without spaces, as from `openssl rand -hex 24`')
    .optional(),
  PROXIMITY_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  PROXIMITY_PUSH_ORIGINS: originList.default([]),
  PROXIMITY_PUSH_CONTACT: z
    .url({ protocol: /^(?:mailto|https)$/, error: 'must be a mailto: or https: address' })
    .default('mailto:operator@example.org'),
};

/** What every role is started with. A Redis address is a socket's path, `redis://…` or `redis+cluster://…`. */
export const roleSettings = {
  ...operatorSettings,
  PROXIMITY_LIVE_REDIS: z.string(),
  PROXIMITY_STORE_REDIS: z.string(),
  PROXIMITY_DATA_DIR: z.string(),
  PROXIMITY_SECRET: z.string().min(32),
};

export type RoleSettings = z.output<z.ZodObject<typeof roleSettings>>;
