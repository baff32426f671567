import { NAME_MAX_CODE_POINTS } from '../../../protocol/limits.ts';
import type { Feature } from '../../shell/feature.ts';
import { t } from '../../text/translate.ts';
import { Action, Controller } from '../../ui/controller.ts';
import './welcome.css';
import template from './welcome.html';

function mistakeIn(name: string): string | undefined {
  if (!name) return t('welcome.nameMissing');
  const tooLong = Array.from(name).length > NAME_MAX_CODE_POINTS;
  return tooLong ? t('welcome.nameTooLong', { count: NAME_MAX_CODE_POINTS }) : undefined;
}

class WelcomeController extends Controller {
  readonly entering = new Action();
  name = '';
  mistake: string | undefined;

  enter(source: 'device' | 'place'): void {
    this.mistake = mistakeIn(this.name);
    if (this.mistake) {
      document.getElementById('welcome-name')?.focus();
      return;
    }
    void this.entering.run(async () => {
      await this.core.session.enter(this.name);
      if (source === 'device') this.core.presence.chooseDevice();
      else this.sheets.open('place');
    });
  }
}

export const welcome: Feature = { components: { pxWelcome: { template, controller: WelcomeController } } };
