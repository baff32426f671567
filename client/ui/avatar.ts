import type { IComponentOptions } from 'angular';

const TINTS = 8;
const STARTS_A_WORD = /(?<=^|\s)[\p{L}\p{N}]\p{M}*/gu;

class AvatarController {
  declare name: string | undefined;
  declare seed: string | undefined;
  declare src: string | undefined;
  /** The `src` that did not load. */
  broken: string | undefined;
  initials = '';
  tint = 0;

  $onChanges(): void {
    const name = this.name ?? '';
    this.initials = (name.match(STARTS_A_WORD)?.slice(0, 2).join('') ?? Array.from(name)[0] ?? '').toUpperCase();
    this.tint =
      Array.from(this.seed ?? '').reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65_521, 0) % TINTS;
  }
}

/**
 * `<px-avatar name="person.name" seed="person.id" src="person.avatar">`, sized by `--avatar-size`. The initials show
 * until the photo does, or if there is none. One seed has one colour everywhere.
 */
export const avatar: IComponentOptions = {
  bindings: { name: '<', seed: '<', src: '<' },
  template: `<span aria-hidden="true" data-tint="{{ $ctrl.tint }}">{{ $ctrl.initials }}<img
    ng-if="$ctrl.src && $ctrl.src !== $ctrl.broken" alt="" loading="lazy" decoding="async" draggable="false"
    ng-src="{{ $ctrl.src }}" ng-on-error="$ctrl.broken = $ctrl.src"></span>`,
  controller: AvatarController,
};
