import type { IComponentOptions } from 'angular';
import { isRetryable } from '../../../protocol/errors.ts';
import type { Profile } from '../../../protocol/subjects/profile.ts';
import { tagOf } from '../../../protocol/tag.ts';
import type { Loaded } from '../../core/account.ts';
import { Controller } from '../../ui/controller.ts';
import template from './view.html';

class ProfileController extends Controller {
  declare user: string | undefined;
  declare known: Partial<Profile> | undefined;
  loaded: Loaded<Profile> | undefined;
  readonly tagOf = tagOf;
  private shown: string | undefined;
  private readonly unsubscribe = this.core.connection.subscribe(() => {
    if (this.core.connection.state.status === 'online' && !this.loaded?.state.value) void this.loaded?.load();
  });

  get person(): Partial<Profile> | undefined {
    return this.loaded?.state.value ?? this.known;
  }

  get canRetry(): boolean {
    const failure = this.loaded?.state.failure;
    return failure !== undefined && isRetryable(failure);
  }

  $onChanges(): void {
    if (this.user === this.shown) return;
    this.shown = this.user;
    this.loaded = this.user ? this.core.account.profileOf(this.user) : undefined;
  }

  $onDestroy(): void {
    this.unsubscribe();
  }
}

/** `<px-profile user="person.id" known="person">`: a public profile. `known`, a card, shows while the rest loads. */
export const profileView: IComponentOptions = {
  bindings: { user: '<', known: '<' },
  template,
  controller: ProfileController,
};
