import type { IComponentOptions, Injectable } from 'angular';
import type { Core } from '../core/core.ts';
import type { TextKey } from '../text/translate.ts';
import type { IconName } from '../ui/icons.ts';

export interface Page {
  /** An ngRoute path. A page that ends in an optional part, as `/chats/:with?` does, stays up while that changes. */
  path: string;
  title: TextKey;
  /** A literal that names the page's component. Never build it from data. */
  template: string;
  /** Gives the page a tab with this icon. */
  tab?: IconName;
  /** The number on the tab's badge. */
  unread?: (core: Core) => number;
}

/**
 * What a folder under `features/` hands to `main.ts`. Its index imports its own CSS, its `text.en.ts` is merged in
 * `text/en.ts`, and its state lives in `core/`. Components can inject `core`, `sheets` and `toasts`.
 */
export interface Feature {
  components: Record<string, IComponentOptions>;
  pages?: Page[];
  /** Runs once as the app starts. */
  run?: Injectable<(...injected: never[]) => void>;
}
