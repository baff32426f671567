import type { IComponentOptions, Injectable } from 'angular';
import type { TextKey } from '../text/translate.ts';
import type { IconName } from '../ui/icons.ts';

export interface Page {
  /** An ngRoute path, such as `/chats/:id`. */
  path: string;
  title: TextKey;
  /** A literal that names the page's component. Never build it from data. */
  template: string;
  /** Gives the page a tab with this icon. */
  tab?: IconName;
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
