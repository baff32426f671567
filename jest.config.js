import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';

const readJson = (url) => JSON.parse(readFileSync(url, 'utf8'));

// Jest runs CommonJS, so packages written as ES modules are transformed like our own source.
const esmPackages = Object.keys(readJson(new URL('package-lock.json', import.meta.url)).packages).filter((folder) => {
  const manifest = new URL(`${folder}/package.json`, import.meta.url);
  return folder && existsSync(manifest) && readJson(manifest).type === 'module';
});
const esmNames = esmPackages.map((folder) => folder.split('node_modules/').at(-1));

export default {
  testMatch: ['<rootDir>/**/*.test.ts'],
  // The global set-up imports a shell script, and there Jest transforms only what is listed here.
  moduleFileExtensions: ['js', 'mjs', 'cjs', 'ts', 'json', 'node', 'sh'],
  modulePathIgnorePatterns: ['<rootDir>/dist/', '<rootDir>/data/'],
  transform: {
    '\\.(ts|m?js)$': ['@swc/jest', { jsc: { target: 'es2023' }, module: { type: 'commonjs' } }],
    '\\.(lua|html|conf|sh)$': '<rootDir>/e2e/testing/text-transform.cjs',
  },
  transformIgnorePatterns: [`/node_modules/(?!(${esmNames.join('|')})/|.*\\.mjs$)`],
  globalSetup: '<rootDir>/e2e/testing/global-setup.ts',
  testTimeout: 60_000,
  // One test file may run a whole stack and a browser, so more workers than this only make tests late.
  maxWorkers: Math.max(2, Math.floor(availableParallelism() / 2)),
};
