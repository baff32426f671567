import type { IComponentOptions, ILocationService } from 'angular';
import {
  BIO_MAX_CODE_POINTS,
  INTEREST_MAX_CODE_POINTS,
  MAX_INTERESTS,
  WORK_MAX_CODE_POINTS,
} from '../../../protocol/account-limits.ts';
import { NAME_MAX_CODE_POINTS } from '../../../protocol/limits.ts';
import type { Core } from '../../core/core.ts';
import { t } from '../../text/translate.ts';
import { Action } from '../../ui/controller.ts';
import type { Toasts } from '../../ui/toasts.ts';
import template from './editor.html';

const LIMITS = { name: NAME_MAX_CODE_POINTS, work: WORK_MAX_CODE_POINTS, bio: BIO_MAX_CODE_POINTS };
/** Commas, as several scripts write them. */
const SEPARATOR = /[,،、，]/;

class ProfileEditorController {
  static $inject = ['core', 'toasts', '$location'];
  readonly core: Core;
  readonly saving = new Action();
  readonly changingPhoto = new Action();
  readonly draft: Record<keyof typeof LIMITS, string> & { interests: string[] };
  interest = '';
  interestMistake: string | undefined;
  private readonly toasts: Toasts;
  private readonly location: ILocationService;

  constructor(core: Core, toasts: Toasts, location: ILocationService) {
    this.core = core;
    this.toasts = toasts;
    this.location = location;
    const { name = '', work = '', bio = '', interests = [] } = core.session.state.user ?? {};
    this.draft = { name, work, bio, interests: [...interests] };
  }

  mistakeIn(field: keyof typeof LIMITS): string | undefined {
    if (field === 'name' && !this.draft.name) return t('welcome.nameMissing');
    const count = Array.from(this.draft[field]).length - LIMITS[field];
    return count > 0 ? t('profile.tooLong', { count }) : undefined;
  }

  setPhoto(photo: string | null): void {
    void this.changingPhoto.run(() => this.core.session.updateProfile({ photo }));
  }

  /** Whatever does not fit stays in the field. */
  addInterests(): void {
    const { interests } = this.draft;
    const left: string[] = [];
    this.interestMistake = undefined;
    for (const typed of this.interest.split(SEPARATOR).map((part) => part.trim())) {
      if (!typed || interests.some((other) => other.toLowerCase() === typed.toLowerCase())) continue;
      const count = Array.from(typed).length - INTEREST_MAX_CODE_POINTS;
      if (count <= 0 && interests.length < MAX_INTERESTS) {
        interests.push(typed);
        continue;
      }
      left.push(typed);
      this.interestMistake =
        count > 0 ? t('profile.tooLong', { count }) : t('profile.tooManyInterests', { count: MAX_INTERESTS });
    }
    this.interest = left.join(', ');
  }

  pressInInterests(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing) return;
    event.preventDefault();
    this.addInterests();
  }

  save(): void {
    this.addInterests();
    const wrong = (['name', 'work', 'bio'] as const).find((field) => this.mistakeIn(field));
    if (wrong || this.interestMistake) {
      document.getElementById(`profile-${wrong ?? 'interest'}`)?.focus();
      return;
    }
    void this.saving.run(async () => {
      await this.core.session.updateProfile(this.draft);
      this.toasts.show(t('profile.saved'));
      this.location.url('/me');
    });
  }
}

export const profileEditor: IComponentOptions = { template, controller: ProfileEditorController };
