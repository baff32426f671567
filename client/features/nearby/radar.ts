import type { IComponentOptions } from 'angular';
import type { Person } from '../../core/nearby.ts';
import { layOutRadar, type Marker, type RadarLayout } from '../../core/radar.ts';
import { bandText, t } from '../../text/translate.ts';
import './radar.css';
import template from './radar.html';

class RadarController {
  declare centre: string;
  declare people: Person[] | undefined;
  declare radius: number;
  declare layout: RadarLayout;
  /** Whether the user shares the middle with a marker, and has to make room. */
  accompanied = false;
  hasSimulated = false;

  $onChanges(): void {
    this.layout = layOutRadar(this.centre, this.people ?? [], this.radius);
    // An element that changes its place in the document jumps instead of gliding, so the order must be stable.
    this.layout.markers.sort((a, b) => a.face.id.localeCompare(b.face.id));
    this.hasSimulated = this.layout.markers.some(({ face }) => face.simulated);
    this.accompanied = this.layout.markers.some((marker) => this.isCentral(marker));
  }

  isCentral({ x, y }: Marker): boolean {
    return x === 0 && y === 0;
  }

  label({ face, people }: Marker): string {
    return t('nearby.marker', { count: people.length, name: face.name, distance: bandText(face.band) });
  }
}

export const radar: IComponentOptions = {
  bindings: { centre: '<', people: '<', radius: '<', user: '<', picked: '<', onPick: '&' },
  template,
  controller: RadarController,
};
