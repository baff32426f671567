import { PRECISIONS, type Precision } from '../../../protocol/cell.ts';
import { cellSize } from '../../core/geometry.ts';
import type { Feature } from '../../shell/feature.ts';
import { lengthText, t, timeText } from '../../text/translate.ts';
import { Controller } from '../../ui/controller.ts';
import './privacy.css';
import template from './privacy.html';

class PrivacyController extends Controller {
  readonly precisions = PRECISIONS;

  get hideDetail(): string {
    const { hidden, pending } = this.core.presence.state;
    if (pending) return t(pending === 'hide' ? 'privacy.hiding' : 'privacy.showing');
    return t(hidden ? 'privacy.hideOn' : 'privacy.hideOff');
  }

  get preview(): string {
    const { hidden, cell } = this.core.presence.state;
    if (!cell) return t(hidden ? 'privacy.previewHidden' : 'privacy.previewNowhere');
    const { widthMeters, heightMeters } = cellSize(cell);
    return t('privacy.preview', { width: lengthText(widthMeters), height: lengthText(heightMeters) });
  }

  get precision(): Precision {
    return this.core.precision.state.precision;
  }

  set precision(precision: Precision) {
    this.core.presence.choosePrecision(precision);
  }

  get precisionDetail(): string {
    const { expiresAt } = this.core.precision.state;
    return t(`privacy.precisionDetail.${this.precision}`, expiresAt ? { time: timeText(expiresAt) } : {});
  }

  precisionName(precision: Precision): string {
    return t(`privacy.precision.${precision}`);
  }

  toggleHidden(): void {
    const { presence } = this.core;
    const { hidden, pending } = presence.state;
    if (pending ? pending === 'hide' : hidden) presence.show();
    else presence.hide();
  }
}

export const privacy: Feature = { components: { pxPrivacy: { template, controller: PrivacyController } } };
