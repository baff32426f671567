import { z } from 'zod';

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

/** What an operator may set for every role. */
export const operatorSettings = {
  PROXIMITY_RATE_LIMITS: onOff.default(true),
  PROXIMITY_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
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
