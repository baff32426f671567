import type { IComponentOptions } from 'angular';

const TINTS = 8;
const STARTS_A_WORD = /(?<=^|\s)[\p{L}\p{N}]\p{M}*/gu;

class AvatarController {
  declare name: string | undefined;
  declare seed: string | undefined;
  initials = '';
  tint = 0;

  $onChanges(): void {
    const name = this.name ?? '';
    this.initials = (name.match(STARTS_A_WORD)?.slice(0, 2).join('') ?? Array.from(name)[0] ?? '').toUpperCase();
    this.tint =
      Array.from(this.seed ?? '').reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 65_521, 0) % TINTS;
  }
}

/** `<px-avatar name="person.name" seed="person.id">`, sized by `--avatar-size`. One seed has one colour everywhere. */
export const avatar: IComponentOptions = {
  bindings: { name: '<', seed: '<' },
  template: '<span aria-hidden="true" data-tint="{{ $ctrl.tint }}">{{ $ctrl.initials }}</span>',
  controller: AvatarController,
};
