import { eventSpecs, SERVICE_ROLES } from '../protocol/catalog.ts';
import { probeName } from '../runtime/bus/wire.ts';

/** Where an event goes: to the instance of `role` that its key picks, with a copy to `mirror` if that role runs. */
export interface Rule {
  role: string;
  mirror?: string | undefined;
}

/** The table follows from `protocol/`, so a new event changes nothing here. */
export const RULES: ReadonlyMap<string, Rule> = new Map<string, Rule>([
  ...Array.from(eventSpecs, ([name, { role, mirror }]) => [name, { role, mirror }] as const),
  ...SERVICE_ROLES.map((role) => [probeName(role), { role }] as const),
]);
