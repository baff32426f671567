import type { IComponentOptions } from 'angular';
import type { ErrorBody } from '../../../protocol/errors.ts';
import { NEARBY_SIZE, type RadiusMeters } from '../../../protocol/limits.ts';
import { namesakeTags } from '../../core/chat/namesakes.ts';
import { cellSpanMeters } from '../../core/geometry.ts';
import type { Person } from '../../core/nearby.ts';
import { lengthText, t } from '../../text/translate.ts';
import { Controller } from '../../ui/controller.ts';
import './nearby.css';
import template from './nearby.html';

class NearbyController extends Controller {
  /** The cells of the radar marker that the list is narrowed to. */
  cells: Set<string> | undefined;
  /** Whom the person sheet is about, though they may have left the list since. */
  opened: Person | undefined;
  private tagged: { people?: Person[]; tags?: Map<string, string> } = {};

  get screen(): 'hidden' | 'nowhere' | 'radar' {
    const { hidden, pending } = this.core.presence.state;
    if (hidden && pending !== 'show') return 'hidden';
    return this.core.position.state.cell ? 'radar' : 'nowhere';
  }

  get visibility(): string {
    const { hidden, pending, cell } = this.core.presence.state;
    if (pending === 'hide') return t('nearby.hidingShort');
    return t(hidden ? 'nearby.hiddenShort' : cell ? 'nearby.visible' : 'nearby.invisible');
  }

  get list(): Controller['core']['nearby']['state'] {
    return this.core.nearby.state;
  }

  get offline(): boolean {
    return this.core.connection.state.status === 'offline';
  }

  get failure(): ErrorBody | undefined {
    return this.offline ? undefined : (this.core.presence.state.failure ?? this.list.failure);
  }

  /** Whether even the widest search has found nobody. */
  get deserted(): boolean {
    return this.list.people?.length === 0 && this.list.radius === this.list.radii.at(-1);
  }

  /** Empty once everyone has left the marker, and the whole list then returns. */
  get group(): Person[] {
    return this.list.people?.filter(({ cell }) => this.cells?.has(cell)) ?? [];
  }

  get shown(): Person[] | undefined {
    return this.group.length > 0 ? this.group : this.list.people;
  }

  get heading(): string {
    if (this.group.length > 0) return t('nearby.group', { count: this.group.length });
    const count = this.list.people?.length ?? 0;
    if (count === 0) return t(this.deserted || this.offline ? 'nearby.list' : 'nearby.searching');
    return t(count < NEARBY_SIZE ? 'nearby.count' : 'nearby.nearest', { count });
  }

  get radius(): RadiusMeters {
    return this.list.chosenRadius;
  }

  set radius(radius: RadiusMeters) {
    this.cells = undefined;
    this.core.nearby.chooseRadius(radius);
  }

  get person(): Person | undefined {
    return this.list.people?.find(({ id }) => id === this.opened?.id);
  }

  tagOf({ id }: Person): string | undefined {
    const { people } = this.list;
    if (people !== this.tagged.people) this.tagged = { people, tags: namesakeTags(people ?? []) };
    return this.tagged.tags?.get(id);
  }

  areaOf({ cell }: Person): string {
    return t('nearby.personArea', { length: lengthText(cellSpanMeters(cell)) });
  }

  open(person: Person): void {
    this.opened = person;
    this.sheets.open('person');
  }

  pick(people: Person[]): void {
    const [first, second] = people;
    if (first && !second) this.open(first);
    else this.cells = first && this.cells?.has(first.cell) ? undefined : new Set(people.map(({ cell }) => cell));
  }

  async invite(): Promise<void> {
    const url = location.origin;
    const outcome = await this.core.platform.shareLink(url);
    if (outcome !== 'shared')
      this.toasts.show(t(outcome === 'copied' ? 'nearby.linkCopied' : 'nearby.linkByHand', { url }));
  }
}

export const nearbyPage: IComponentOptions = { template, controller: NearbyController };
