// Everything that is said in Proximity, gathered from its subjects.
import type * as z from 'zod';
import type { commonRefusals } from './errors.ts';
import type { EventSpec, PushSpec } from './spec.ts';
import type { Stamp } from './stamp.ts';
import { accountEvents, type accountRefusals } from './subjects/account.ts';
import { BENCH_ROLE, benchEvents, benchNotices } from './subjects/bench.ts';
import { chatEvents, chatNotices, chatPushes, type chatRefusals } from './subjects/chat.ts';
import { locationEvents, locationNotices, locationPushes, type locationRefusals } from './subjects/location.ts';
import { mediaEvents, type mediaRefusals } from './subjects/media.ts';
import { profileEvents } from './subjects/profile.ts';
import { pushEvents, type pushRefusals } from './subjects/push.ts';
import { sessionEvents, sessionNotices, type sessionRefusals } from './subjects/session.ts';
import { systemNotices, systemPushes } from './subjects/system.ts';
import { userDataEvents } from './subjects/user-data.ts';

export const events = {
  ...sessionEvents,
  ...accountEvents,
  ...profileEvents,
  ...locationEvents,
  ...chatEvents,
  ...mediaEvents,
  ...pushEvents,
  ...userDataEvents,
  ...benchEvents,
};
export const pushes = {
  ...systemPushes,
  ...locationPushes,
  ...chatPushes,
};
export const notices = {
  ...systemNotices,
  ...sessionNotices,
  ...locationNotices,
  ...chatNotices,
  ...benchNotices,
};

export type Reason =
  | keyof typeof commonRefusals
  | keyof typeof sessionRefusals
  | keyof typeof accountRefusals
  | keyof typeof locationRefusals
  | keyof typeof chatRefusals
  | keyof typeof mediaRefusals
  | keyof typeof pushRefusals;

export type EventName = keyof typeof events;
/** What a client sends, before it is checked. */
export type Sent<Name extends EventName> = z.input<(typeof events)[Name]['input']>;
/** What a handler is given. */
export type Input<Name extends EventName> = z.output<(typeof events)[Name]['input']>;
export type Reply<Name extends EventName> = z.output<(typeof events)[Name]['reply']>;
export type Caller<Name extends EventName> = true extends (typeof events)[Name]['anonymous']
  ? Stamp | undefined
  : Stamp;

export type PushName = keyof typeof pushes;
export type Push<Name extends PushName> = z.output<(typeof pushes)[Name]['body']>;

export type NoticeName = keyof typeof notices;
export type Notice<Name extends NoticeName> = z.output<(typeof notices)[Name]['body']>;

/** For looking up a name that came from outside. */
export const eventSpecs: ReadonlyMap<string, EventSpec> = new Map(Object.entries<EventSpec>(events));
export const pushSpecs: ReadonlyMap<string, PushSpec> = new Map(Object.entries<PushSpec>(pushes));

/** The roles that answer events. The system is ready when each of them does. */
export const SERVICE_ROLES: readonly string[] = [
  ...new Set(Array.from(eventSpecs.values(), (spec) => spec.role)),
].filter((role) => role !== BENCH_ROLE);
