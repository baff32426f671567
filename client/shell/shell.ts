import type { IComponentOptions, ILocationService, IScope, route } from 'angular';
import type { Core } from '../core/core.ts';
import { t } from '../text/translate.ts';
import type { Page } from './feature.ts';
import './shell.css';
import template from './shell.html';

class ShellController {
  static $inject = ['core', 'pages', '$location', '$scope', '$route'];
  readonly core: Core;
  readonly tabs: Page[];
  private readonly location: ILocationService;

  constructor(core: Core, pages: Page[], location: ILocationService, scope: IScope, routes: route.IRouteService) {
    this.core = core;
    this.tabs = pages.filter((page) => page.tab).map((page) => ({ ...page, path: page.path.split('/:')[0]! }));
    this.location = location;
    scope.$watch(
      () => this.titleOf(core.session.state.user && pages.find((page) => page.template === routes.current?.template)),
      (title) => (document.title = title),
    );
    // A screen reader is told of a new page only when the focus moves into it.
    scope.$on('$viewContentLoaded', () => document.querySelector('main')?.focus({ preventScroll: true }));
  }

  private titleOf(page: Page | undefined): string {
    if (!page) return t('app.name');
    const title = t('app.title', { page: t(page.title) });
    const count = this.tabs.reduce((sum, tab) => sum + (tab.unread?.(this.core) ?? 0), 0);
    return count > 0 ? t('app.titleUnread', { count, title }) : title;
  }

  isCurrent(tab: Page): boolean {
    return this.location.path().startsWith(tab.path);
  }
}

export const shell: IComponentOptions = { template, controller: ShellController };
