import { isIP } from 'node:net';
import path from 'node:path';
import * as z from 'zod';
import { operatorSettings, readSettings } from '../runtime/settings.ts';

const MAX_INSTANCES = 64;
const DEFAULT_SWITCH_WORKERS = 2;

export interface LauncherSettings {
  port: number;
  host: string;
  dataDir: string;
  /** Processes for each role; for `switch`, its workers. */
  instances: Record<string, number>;
}

/** Reads `2`, `gateway=2,location=3`, or both at once. A role's own count wins over the one for all. */
function parseInstances(text: string, roles: string[]): Record<string, number> {
  const counts = new Map<string | undefined, number>();
  for (const item of text.toLowerCase().split(',')) {
    if (!item.trim()) continue;
    const parts = item.split('=').map((part) => part.trim());
    const count = Number(parts.pop());
    const role = parts.length > 0 ? parts.join('=') : undefined;
    if (!Number.isInteger(count) || count < 1 || count > MAX_INSTANCES) {
      throw new Error(
        `PROXIMITY_INSTANCES: "${item.trim()}" needs a count from 1 to ${MAX_INSTANCES}, as in "2" or "gateway=2".`,
      );
    }
    if (role !== undefined && !roles.includes(role)) {
      throw new Error(`PROXIMITY_INSTANCES: there is no role "${role}". The roles are ${roles.join(', ')}.`);
    }
    counts.set(role, count);
  }
  const countOf = (role: string): number =>
    counts.get(role) ?? counts.get(undefined) ?? (role === 'switch' ? DEFAULT_SWITCH_WORKERS : 1);
  return Object.fromEntries(roles.map((role) => [role, countOf(role)]));
}

export function readLauncherSettings(roles: string[], environment = process.env): LauncherSettings {
  const port = 'must be a port number from 1 to 65535';
  const settings = readSettings(
    {
      // The roles' own settings are checked here too, so that a mistake is named once, before anything starts.
      ...operatorSettings,
      PROXIMITY_PORT: z.coerce.number(port).int(port).min(1, port).max(65535, port).default(8080),
      PROXIMITY_HOST: z
        .string()
        .toLowerCase()
        .refine((host) => host === 'localhost' || isIP(host), 'must be localhost or an IP address, such as 0.0.0.0')
        .default('localhost'),
      PROXIMITY_DATA_DIR: z.string().default('data'),
      PROXIMITY_INSTANCES: z.string().default(''),
    },
    environment,
  );
  return {
    port: settings.PROXIMITY_PORT,
    host: settings.PROXIMITY_HOST,
    dataDir: path.resolve(settings.PROXIMITY_DATA_DIR),
    instances: parseInstances(settings.PROXIMITY_INSTANCES, roles),
  };
}
