import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const ROOT = path.join(import.meta.dirname, '../..');

/** Packages that load native code or files of their own, and so must stay in node_modules. */
const UNBUNDLED = ['sharp', '@node-rs/argon2', 'bufferutil', 'utf-8-validate'];

/** Bundled CommonJS packages expect these, and an ES module has none of them. */
const COMMONJS_GLOBALS = [
  "import { createRequire as createBundleRequire } from 'node:module';",
  'const require = createBundleRequire(import.meta.url);',
  'const __dirname = import.meta.dirname, __filename = import.meta.filename;',
].join(' ');

function entryPoints(): Record<string, string> {
  const services = readdirSync(path.join(ROOT, 'services')).map((name) => [name, `services/${name}`] as const);
  const roles = [['gateway', 'gateway'], ['switch', 'event-switch'], ...services] as const;
  const candidates = roles.flatMap(([role, folder]): [string, string][] => [
    [`roles/${role}`, path.join(ROOT, folder, 'main.ts')],
    [`roles/${role}.worker`, path.join(ROOT, folder, 'worker.ts')],
  ]);
  return { cli: 'cli/main.ts', ...Object.fromEntries(candidates.filter(([, source]) => existsSync(source))) };
}

/** One file starts much faster than hundreds of modules. */
async function bundle(entries: Record<string, string>, outDir: string): Promise<void> {
  await build({
    absWorkingDir: ROOT,
    entryPoints: entries,
    outdir: outDir,
    bundle: true,
    platform: 'node',
    target: 'node20.19',
    format: 'esm',
    external: UNBUNDLED,
    banner: { js: COMMONJS_GLOBALS },
    loader: { '.lua': 'text', '.html': 'text', '.conf': 'text', '.sh': 'text' },
    logLevel: 'warning',
  }).catch(() => {
    // esbuild has printed the cause.
    process.exitCode = 1;
  });
}

/** Writes `cli.js` and one `roles/<role>.js` for each role. */
export function buildServer(outDir: string): Promise<void> {
  return bundle(entryPoints(), outDir);
}

/** Writes `main.js`, and `<name>.process.js` for each script that runs in a process of its own. */
export function buildLoadtest(outDir: string): Promise<void> {
  const scripts = readdirSync(path.join(ROOT, 'loadtest'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.process.ts'))
    .map((file) => [path.basename(file, '.ts'), path.join('loadtest', file)] as const);
  return bundle({ main: 'loadtest/main.ts', ...Object.fromEntries(scripts) }, outDir);
}
