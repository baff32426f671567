import type { IComponentOptions } from 'angular';
import passwordTemplate from './password-field.html';

/** `<px-failure of="action">`: why an `Action` or a `Loaded` failed, if it did. */
export const failure: IComponentOptions = {
  bindings: { of: '<' },
  template:
    '<p class="notice danger" role="alert" ng-if="$ctrl.of.state.failure">{{ $ctrl.of.state.failure | failure }}</p>',
};

/** `<px-password-field kind="new" label="…" on-change="password = value">`. `kind` is `new` or `current`. */
export const passwordField: IComponentOptions = {
  bindings: { kind: '@', label: '<', onChange: '&' },
  template: passwordTemplate,
};
