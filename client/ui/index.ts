import type { IComponentOptions } from 'angular';
import { avatar } from './avatar.ts';
import './components.css';
import { icon } from './icons.ts';
import { sheet } from './sheet.ts';
import stateTemplate from './state.html';
import { toasts } from './toasts.ts';

export const sharedComponents: Record<string, IComponentOptions> = {
  pxAvatar: avatar,
  pxIcon: icon,
  pxSheet: sheet,
  /** An empty, loading or error state. Its content says what to do next. */
  pxState: { bindings: { icon: '@', heading: '<', busy: '<' }, transclude: true, template: stateTemplate },
  pxToasts: toasts,
};
