import angular from 'angular';
import ngRoute from 'angular-route';
import type { Core } from '../core/core.ts';
import { onAnyChange } from '../core/store.ts';
import { bandText, failureText, lengthText, t, timeText } from '../text/translate.ts';
import { sharedComponents } from '../ui/index.ts';
import { Sheets } from '../ui/sheet.ts';
import { Toasts } from '../ui/toasts.ts';
import type { Feature } from './feature.ts';
import { shell } from './shell.ts';

const filters = { t, band: bandText, failure: failureText, length: lengthText, time: timeText };

/** A live list reorders by taking rows out and putting them back, which drops the keyboard's focus. */
function keepFocus(): void {
  const focused = document.activeElement;
  queueMicrotask(() => {
    if (document.activeElement === document.body && focused instanceof HTMLElement)
      focused.focus({ preventScroll: true });
  });
}

export function startApp(core: Core, features: Feature[]): void {
  const pages = features.flatMap((feature) => feature.pages ?? []);
  const app = angular
    .module('proximity', [ngRoute])
    .constant({ core, pages, toasts: new Toasts() })
    .service('sheets', Sheets)
    .component({ ...sharedComponents, pxShell: shell });
  for (const { components } of features) app.component(components);
  for (const [name, filter] of Object.entries(filters)) app.filter(name, () => filter);

  app.config([
    '$compileProvider',
    '$locationProvider',
    '$routeProvider',
    (
      compiler: angular.ICompileProvider,
      urls: angular.ILocationProvider,
      routes: angular.route.IRouteProvider,
    ): void => {
      compiler.debugInfoEnabled(false);
      compiler.commentDirectivesEnabled(false);
      compiler.cssClassDirectivesEnabled(false);
      urls.html5Mode({ enabled: true, requireBase: false });
      for (const { path, template } of pages)
        routes.when(path, { template, reloadOnSearch: false, reloadOnUrl: !path.endsWith('?') });
      routes.otherwise({ redirectTo: pages[0]?.path });
    },
  ]);
  app.run([
    '$rootScope',
    (root: angular.IRootScopeService): void => onAnyChange(() => void root.$applyAsync(keepFocus)),
  ]);
  for (const { run } of features) if (run) app.run(run);
  angular.bootstrap(document.body, [app.name], { strictDi: true });
}
