import type { Push } from '../../protocol/catalog.ts';
import { centreOf, distanceMeters } from '../../protocol/cell.ts';
import type { ErrorBody } from '../../protocol/errors.ts';
import { NEARBY_SIZE, type RadiusMeters } from '../../protocol/limits.ts';
import type { Neighbour } from '../../protocol/subjects/location.ts';
import type { Channel } from './connection.ts';
import type { Device, Kept } from './device.ts';
import { failureOf } from './failure.ts';
import { distanceBand, radiiFor, type Band } from './geometry.ts';
import type { Presence } from './presence.ts';
import { Reconciler } from './reconciler.ts';
import { Store } from './store.ts';

const DEFAULT_RADIUS_METERS = 2000;
/** How long a list stays empty before the search widens. */
export const WIDEN_AFTER_MS = 700;

export interface Person extends Neighbour {
  /** Between cell centres. It orders the list and is never shown: `band` is. */
  meters: number;
  band: Band;
}

interface NearbyState {
  /** Nearest first. Undefined until a list has arrived. */
  people?: Person[];
  centre?: string;
  /** The radii on offer in the present cell. */
  radii: RadiusMeters[];
  chosenRadius: RadiusMeters;
  /** Wider than the chosen one while that holds nobody. */
  radius: RadiusMeters;
  failure?: ErrorBody;
}

/** The live list of the people nearest to the user. */
export class Nearby extends Store<NearbyState> {
  private readonly channel: Channel;
  private readonly presence: Presence;
  private readonly ownId: () => string | undefined;
  private readonly saved: Kept<{ radius: RadiusMeters }>;
  private readonly neighbours = new Map<string, Neighbour>();
  private watchedRadius: RadiusMeters | undefined;
  private widening: ReturnType<typeof setTimeout> | undefined;
  private readonly reconciler = new Reconciler(
    () => (this.presence.state.placed && this.watchedRadius !== this.state.radius ? this.watch() : undefined),
    (failure) => this.set({ failure }),
  );

  constructor(channel: Channel, device: Device, presence: Presence, ownId: () => string | undefined) {
    super({ radii: [], chosenRadius: DEFAULT_RADIUS_METERS, radius: DEFAULT_RADIUS_METERS });
    this.channel = channel;
    this.presence = presence;
    this.ownId = ownId;
    this.saved = device.keep<{ radius: RadiusMeters }>('nearby', { radius: DEFAULT_RADIUS_METERS });
    presence.subscribe(() => this.followPresence());
    channel.on('nearby:update', (update) => this.apply(update));
  }

  chooseRadius(radius: RadiusMeters): void {
    this.saved.update({ radius });
    this.followPresence();
  }

  private followPresence(): void {
    const { placed, hidden, cell } = this.presence.state;
    if (!placed) this.watchedRadius = undefined;
    if (hidden) this.set({ people: undefined });
    if (!cell) return;
    const radii = radiiFor(cell);
    const chosenRadius = radii.find((radius) => radius >= this.saved.state.radius) ?? DEFAULT_RADIUS_METERS;
    this.set({
      radii,
      chosenRadius,
      radius: chosenRadius === this.state.chosenRadius ? this.state.radius : chosenRadius,
    });
    this.reconciler.poke();
  }

  private async watch(): Promise<void> {
    const { radius } = this.state;
    this.watchedRadius = radius;
    this.stopWidening();
    try {
      await this.channel.request('nearby:watch', { radius });
    } catch (error) {
      this.watchedRadius = undefined;
      if (failureOf(error).code === 'no_location') this.presence.resend();
      throw error;
    }
  }

  private apply({ reset, cell, remove = [], upsert = [] }: Push<'nearby:update'>): void {
    if (reset) this.neighbours.clear();
    for (const id of remove) this.neighbours.delete(id);
    for (const neighbour of upsert) this.neighbours.set(neighbour.id, neighbour);
    const centre = reset ? cell : (cell ?? this.state.centre);
    if (!centre) {
      this.watchedRadius = undefined;
      this.set({ people: undefined, centre });
      this.reconciler.poke();
      return;
    }
    if (this.presence.state.hidden) return;
    if (reset || cell) this.presence.standIn(centre);
    const people = this.peopleAround(centre);
    this.set({ people, centre });
    this.fitRadius(people[0]);
  }

  private peopleAround(centre: string): Person[] {
    const origin = centreOf(centre);
    return Array.from(this.neighbours.values())
      .filter(({ id }) => id !== this.ownId())
      .map((neighbour) => ({
        ...neighbour,
        meters: distanceMeters(origin, centreOf(neighbour.cell)),
        band: distanceBand(centre, neighbour.cell),
      }))
      .sort((a, b) => Math.round(a.meters - b.meters) || a.name.localeCompare(b.name) || a.id.localeCompare(b.id))
      .slice(0, NEARBY_SIZE);
  }

  /** Steps out while nobody is in range, and back in as soon as somebody is. */
  private fitRadius(nearest: Person | undefined): void {
    const { radii, chosenRadius, radius } = this.state;
    if (nearest) {
      this.stopWidening();
      const enough = radii.find((candidate) => candidate >= Math.max(chosenRadius, nearest.meters));
      if (enough && enough < radius) this.search(enough);
      return;
    }
    const wider = radii.find((candidate) => candidate > radius);
    if (wider) this.widening ??= setTimeout(() => this.search(wider), WIDEN_AFTER_MS);
  }

  private search(radius: RadiusMeters): void {
    this.stopWidening();
    this.set({ radius });
    this.reconciler.poke();
  }

  private stopWidening(): void {
    clearTimeout(this.widening);
    this.widening = undefined;
  }
}
