import { execFileSync } from 'node:child_process';
import { ROOT } from './testing/launcher.ts';

const PATHS = 'import-x/no-restricted-paths';
const inComponent = (rule, texts) => texts.map((text) => ['client/features/sample.ts', text, [rule]]);
const inTemplate = (rules, texts) => texts.map((text) => ['client/features/sample.html', text, rules]);

const samples = [
  ['protocol/sample.ts', "import '../runtime/settings.ts';", [PATHS]],
  ['runtime/sample.ts', "import '../event-switch/main.ts';", [PATHS]],
  ['gateway/sample.ts', "import '../services/session/main.ts';", [PATHS]],
  ['services/location/sample.ts', "import '../session/main.ts';", [PATHS]],
  ['services/location/sample.ts', "import '../../runtime/settings.ts';", []],
  ['services/location/sample.test.ts', "import '../session/main.ts';", []],
  ['client/sample.ts', "import '../runtime/settings.ts';", [PATHS]],
  ['client/core/sample.ts', "import '../main.ts';", [PATHS]],
  ['client/core/sample.ts', "import 'angular';", ['no-restricted-imports']],
  ['cli/up.ts', "import { main } from './main.ts'; export default main;", ['import-x/no-cycle']],
  ['runtime/sample.ts', 'export default /^(a+)+$/;', ['regexp/no-super-linear-backtracking']],
  ['runtime/sample.ts', 'export default /\\s+$/;', ['regexp/no-super-linear-move']],
  ...inComponent('no-restricted-imports', ["import 'angular-sanitize';", "export { copy } from 'angular';"]),
  ...inComponent('no-restricted-properties', ['angular.copy(user);']),
  ...inComponent('no-restricted-syntax', [
    '$sce.trustAsHtml(text);',
    "app.config(['$sceDelegateProvider', configure]);",
    "app.factory('users', ['$resource', make]);",
    '$compile(text);',
    'scope.$eval(`${text}`);',
    "scope.$watch('user', listener, true);",
    "$filter('currency');",
    'export const template = `<p ng-bind-html="text"></p>`;',
  ]),
  ['client/features/sample.ts', "$parse('user.name'); scope.$watch('user', listener);", []],
  ...inTemplate(
    ['angularjs/no-banned-markup'],
    [
      '<p data-ng-bind-html="text"></p>',
      '<div ng-include="page"></div>',
      '<img ng-srcset="{{ photo }}" />',
      '<img srcset="{{ photo }} 2x" />',
      '<svg><image ng-attr-href="{{ photo }}" /></svg>',
      '<svg><image xlink:href="{{ photo }}" /></svg>',
      '<input name="site"\n type="url" />',
      '<p>{{ price | currency }}</p>',
      '<p ng-bind="text | linky"></p>',
    ],
  ),
  ...inTemplate([], ['<a ng-href="{{ link }}"><img ng-src="{{ photo }}" />{{ name || currency }}</a>']),
];

let broken;
beforeAll(() => {
  const options = { cwd: ROOT, input: JSON.stringify(samples), encoding: 'utf8' } as const;
  broken = JSON.parse(execFileSync(process.execPath, ['e2e/testing/lint-samples.js'], options));
});

test.each(samples.map((sample, index) => [...sample, index]))('%s with %j breaks %j', (_file, _text, rules, index) => {
  expect(broken[index]).toEqual(rules);
});
