import * as z from 'zod';
import { event, type EventSpec } from '../spec.ts';

/** The roles besides session that store something about a user. Each serves `<role>:erase` and `<role>:export`. */
export const USER_DATA_ROLES = ['location', 'chat', 'media', 'push'] as const;
export type UserDataRole = (typeof USER_DATA_ROLES)[number];

/** One file of an export: a JSON value, or the key of a file in media storage. */
export const exportFile = z.union([
  z.object({ path: z.string(), json: z.unknown() }),
  z.object({ path: z.string(), storageKey: z.string() }),
]);
export type ExportFile = z.infer<typeof exportFile>;

const erase = event({
  summary: 'Erases what this role holds on a user. Repeat it until `done`; repeating it afterwards is harmless.',
  role: '',
  anonymous: true,
  input: z.object({ user: z.string(), space: z.string() }),
  reply: z.object({ done: z.boolean() }),
  key: (input) => input.user,
});

const exportPage = event({
  summary: 'Gives a page of what this role holds on the caller. A `cursor` in the reply means that more follows.',
  role: '',
  input: z.object({ cursor: z.string().optional() }),
  reply: z.object({ files: z.array(exportFile), cursor: z.string().optional() }),
});

export const userDataEvents = Object.fromEntries(
  USER_DATA_ROLES.flatMap((role): [string, EventSpec][] => [
    [`${role}:erase`, { ...erase, role }],
    [`${role}:export`, { ...exportPage, role }],
  ]),
) as Record<`${UserDataRole}:erase`, typeof erase> & Record<`${UserDataRole}:export`, typeof exportPage>;
