import type { IAugmentedJQuery, ILocationService, IScope } from 'angular';
import type { Chat } from '../../core/chat/chat.ts';
import type { Core } from '../../core/core.ts';
import { failureOf } from '../../core/failure.ts';
import { failureText } from '../../text/translate.ts';
import { Controller } from '../../ui/controller.ts';
import type { Sheets } from '../../ui/sheet.ts';
import type { Toasts } from '../../ui/toasts.ts';

/** What the components of chat share. They watch, measure and navigate, which most others need not. */
export class ViewController extends Controller {
  static override $inject = [...Controller.$inject, '$scope', '$element', '$location'];
  readonly chat: Chat;
  protected readonly scope: IScope;
  protected readonly element: HTMLElement;
  protected readonly location: ILocationService;
  private readonly lifetime = new AbortController();
  /** Aborted with the component. */
  protected readonly signal = this.lifetime.signal;

  constructor(
    core: Core,
    sheets: Sheets,
    toasts: Toasts,
    scope: IScope,
    element: IAugmentedJQuery,
    location: ILocationService,
  ) {
    super(core, sheets, toasts);
    this.chat = core.chat;
    this.scope = scope;
    this.element = element[0]!;
    this.location = location;
    scope.$on('$destroy', () => this.lifetime.abort());
  }

  /** Runs a request that has no place of its own to show a failure. */
  attempt(request: Promise<unknown>): void {
    request.catch((error) => this.toasts.show(failureText(failureOf(error))));
  }

  /** Calls back in the first digest, and in each in which one of the values is another. */
  protected watch(values: (() => unknown)[], listener: () => void): void {
    let seen: unknown[] | undefined;
    this.scope.$watch(() => {
      const now = values.map((value) => value());
      if (!seen || now.some((value, index) => value !== seen?.[index])) seen = now;
      return seen;
    }, listener);
  }
}
