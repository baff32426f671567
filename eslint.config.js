import { readdirSync } from 'node:fs';
import js from '@eslint/js';
import html from '@html-eslint/eslint-plugin';
import htmlParser from '@html-eslint/parser';
import { defineConfig, globalIgnores } from 'eslint/config';
import importX, { createNodeResolver } from 'eslint-plugin-import-x';
import regexp from 'eslint-plugin-regexp';
import globals from 'globals';
import typescript from 'typescript-eslint';

const ROOT = import.meta.dirname;
const TESTS = ['**/*.test.ts', '**/testing/**/*.ts', 'e2e/**/*.ts'];

const services = readdirSync(`${ROOT}/services`).map((name) => `services/${name}`);
const serverFolders = ['gateway', 'event-switch', 'loadtest', ...services];

/** What each folder may import, besides itself and npm packages. */
const MAY_IMPORT = {
  protocol: [],
  runtime: ['protocol'],
  ...Object.fromEntries(serverFolders.map((folder) => [folder, ['protocol', 'runtime']])),
  client: ['protocol'],
  'client/core': ['protocol', 'client/text'],
  cli: ['protocol', 'runtime', 'nginx', 'package.json', 'client/build.ts'],
};

const zones = Object.entries(MAY_IMPORT).map(([folder, allowed]) => ({
  target: folder,
  from: '.',
  except: [folder, 'node_modules', ...allowed],
  message: `${folder}/ may import ${allowed.join(', ') || 'nothing of ours'}.`,
}));

// AngularJS gets no more fixes. Each of these has an open advisory, or turns text into a template.
const BANNED = 'This AngularJS feature is banned as unsafe.';
const BANNED_NAMES = String.raw`^(\$sceDelegateProvider|\$sceProvider|\$sanitize|\$resource|ngSanitize|ngResource|linky(Filter)?|currencyFilter|pascalprecht\.translate|trustAs\w*)$`;
const BANNED_MARKUP = [
  String.raw`ng[-:_]bind[-:_]html`,
  String.raw`ng[-:_]include`,
  String.raw`ng[-:_](attr[-:_]|prop[-:_])?srcset`,
  String.raw`srcset\s*=\s*("[^"]*|\x27[^\x27]*)?\{\{`,
  String.raw`ng[-:_]prop[-:_](inner|outer|srcdoc)`,
  String.raw`<image\b[^>]*(ng[-:_][\w:-]*href|href\s*=\s*("[^"]*|\x27[^\x27]*)?\{\{)`,
  String.raw`<input\b[^>]*\btype\s*=\s*["\x27]?url\b`,
  String.raw`(?<!\|)\|\s*(currency|linky)\b`,
].join('|');
const EVALUATORS = String.raw`/^\$(compile|parse|eval|interpolate)$/`;
const calls = (name) => `CallExpression:matches([callee.name=${name}], [callee.property.name=${name}])`;
const BANNED_SYNTAX = [
  `Identifier[name=/${BANNED_NAMES}/]`,
  `Literal[value=/${BANNED_NAMES}/]`,
  `Literal[value=/${BANNED_MARKUP}/i]`,
  `TemplateElement[value.raw=/${BANNED_MARKUP}/i]`,
  `${calls(EVALUATORS)}:not([arguments.0.type="Literal"])`,
  `${calls('"$filter"')}[arguments.0.value="currency"]`,
  `${calls('"$watch"')}[arguments.length>2]`,
];

/** Searches a template's whole text, since a banned feature can be an element, an attribute or part of a value. */
const noBannedMarkup = {
  create: (context) => ({
    Program() {
      const { sourceCode } = context;
      for (const match of sourceCode.text.matchAll(new RegExp(BANNED_MARKUP, 'gi'))) {
        const line = sourceCode.text.slice(0, match.index).split('\n').length;
        context.report({ loc: { line, column: 0 }, message: `${match[0]}: ${BANNED}` });
      }
    },
  }),
};

const bannedPackages = {
  group: ['angular-sanitize', 'angular-resource', 'angular-translate*'],
  message: BANNED,
};

export default defineConfig(
  globalIgnores(['dist', 'data', 'coverage', 'test-results']),
  {
    files: ['**/*.{js,cjs,ts,cts}'],
    extends: [js.configs.recommended],
    plugins: { regexp },
    rules: {
      eqeqeq: 'error',
      'regexp/no-super-linear-backtracking': 'error',
      'regexp/no-super-linear-move': 'error',
    },
  },
  { files: ['**/*.{js,cjs}'], languageOptions: { globals: globals.node } },
  {
    files: ['**/*.{ts,cts}'],
    extends: [typescript.configs.recommended],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] },
  },
  {
    files: ['**/*.ts'],
    ignores: TESTS,
    extends: [typescript.configs.recommendedTypeCheckedOnly],
    plugins: { 'import-x': importX },
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: ROOT } },
    settings: {
      'import-x/extensions': ['.ts'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts'] },
      'import-x/resolver-next': [createNodeResolver()],
    },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      // Contexts are objects of closures, made to be destructured.
      '@typescript-eslint/unbound-method': 'off',
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      'import-x/no-restricted-paths': ['error', { basePath: ROOT, zones }],
    },
  },
  {
    files: ['client/**/*.ts'],
    ignores: TESTS,
    rules: {
      'no-restricted-syntax': ['error', ...BANNED_SYNTAX.map((selector) => ({ selector, message: BANNED }))],
      'no-restricted-properties': [
        'error',
        ...['copy', 'merge'].map((property) => ({ object: 'angular', property, message: BANNED })),
      ],
      'no-restricted-imports': [
        'error',
        { patterns: [bannedPackages, { regex: '^angular$', importNames: ['copy', 'merge'], message: BANNED }] },
      ],
    },
  },
  {
    files: ['client/core/**/*.ts'],
    ignores: TESTS,
    rules: {
      'no-restricted-globals': ['error', 'angular'],
      'no-restricted-imports': [
        'error',
        { patterns: [{ group: ['angular*', '@uirouter/*'], message: 'client/core/ is free of any framework.' }] },
      ],
    },
  },
  {
    files: ['client/**/*.html'],
    languageOptions: { parser: htmlParser },
    plugins: { html, angularjs: { rules: { 'no-banned-markup': noBannedMarkup } } },
    rules: {
      'angularjs/no-banned-markup': 'error',
      'html/no-duplicate-attrs': 'error',
      // The Content-Security-Policy would drop them.
      'html/no-inline-styles': 'error',
    },
  },
);
