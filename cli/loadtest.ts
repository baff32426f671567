import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensurePrograms } from './programs/ensure.ts';
import { NGINX, type Program, REDIS } from './programs/programs.ts';
import type { Build } from './stack/plan.ts';

const KNOWN = { nginx: NGINX, redis: REDIS };

/** The load tests are a build of their own, made on first use. They get from here what only the CLI knows. */
export async function loadtest({ serverDir }: Build, loadtestDir: string, args: string[]): Promise<void> {
  const { main } = (await import(pathToFileURL(path.join(loadtestDir, 'main.js')).href)) as {
    main: (args: string[], host: object) => Promise<void>;
  };
  await main(args, {
    rootDir: path.join(serverDir, '../..'),
    serverDir,
    loadtestDir,
    ensurePrograms(wanted: Record<string, Program | keyof typeof KNOWN>) {
      const programs = Object.entries(wanted).map(([key, p]) => [key, typeof p === 'string' ? KNOWN[p] : p] as const);
      return ensurePrograms(Object.fromEntries(programs));
    },
  });
}
