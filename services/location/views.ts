import type { Notice } from '../../protocol/catalog.ts';
import { commonRefusals } from '../../protocol/errors.ts';
import { FEED_CLOSED, joinSnapshot, type FeedState } from '../../protocol/feed.ts';
import type { Bus } from '../../runtime/bus/bus.ts';
import { Encoded } from '../../runtime/bus/handlers.ts';
import type { Log } from '../../runtime/log.ts';
import { Atlas } from './atlas.ts';
import { readViewName } from './lanes.ts';
import type { Positions } from './positions.ts';
import { View } from './view.ts';

/** Each view is refreshed about once a second, a share of them at a time, so that no burst of writes delays a chat. */
const SLICES = 4;
export const SLICE_MS = 1100 / SLICES;
/** A view where nothing happens still publishes this often, which is how it learns that nobody watches. */
const SILENT_TURNS = 20;
const TURNS_BETWEEN_REVIEWS = 5 * SLICES;

interface Served {
  readonly topic: string;
  readonly view: View;
  readonly atlas: Atlas;
  readonly slice: Set<Served>;
  /** Starts at the time in microseconds, so a view made later, here or elsewhere, always counts higher. */
  version: number;
  /** 0 until the first snapshot, before which nobody has a list to apply a difference to. */
  openedAtVersion: number;
  silentTurns: number;
  readonly viewer: string | undefined;
  /** Whether the view has its viewer's blocks as they are now. A promise while they are being read. */
  blocksCurrent: boolean | Promise<void>;
}

/** The views that this instance serves. Each is a feed, whose differences are encoded once for all its watchers. */
export class Views {
  readonly #bus: Bus;
  readonly #log: Log;
  readonly #positions: Positions;
  readonly #atlases = new Map<string, Atlas>();
  readonly #served = new Map<string, Served>();
  readonly #slices = Array.from({ length: SLICES }, () => new Set<Served>());
  #turn = 0;

  constructor(bus: Bus, log: Log, positions: Positions) {
    this.#bus = bus;
    this.#log = log;
    this.#positions = positions;
  }

  async open(topic: string, from?: FeedState): Promise<Encoded> {
    for (;;) {
      // The switch may not have heard yet that the view has moved. Served here, it would never be handed over.
      if (!this.#bus.owns(topic)) throw commonRefusals.service_down();
      const served = this.#served.get(topic) ?? this.#start(topic);
      const loading = served.openedAtVersion > 0 && served.view.presentable ? undefined : this.#refresh(served);
      if (!loading) {
        served.openedAtVersion = served.version;
        const left = from && this.#served.get(from.topic);
        const step =
          left && left.version === from.version && left.atlas === served.atlas && served.view.stepFrom(left.view);
        const pushJson = step || served.view.snapshot();
        return new Encoded(joinSnapshot({ version: served.version, relative: Boolean(step), pushJson }));
      }
      await loading;
    }
  }

  apply({ space, user, revision, record }: Notice<'location:changed'>): void {
    this.#atlases.get(space)?.apply(user, revision, record);
  }

  /** Refreshes the next share of the views. */
  advance(): void {
    for (const served of this.#slices[this.#turn++ % SLICES]!) {
      if (++served.silentTurns > SILENT_TURNS) this.#publish(served, '');
      this.#catchUp(served);
    }
    for (const atlas of this.#atlases.values()) atlas.tidy();
    if (this.#turn % TURNS_BETWEEN_REVIEWS !== 0) return;
    const used = new Set(Array.from(this.#served.values(), ({ atlas }) => atlas));
    for (const [space, atlas] of this.#atlases) if (atlas.empty && !used.has(atlas)) this.#atlases.delete(space);
  }

  /** Gives up a view whose difference found no audience, unless someone has opened it since. */
  abandon(topic: string, version: number): void {
    const served = this.#served.get(topic);
    if (served && served.openedAtVersion < version) this.#drop(served);
  }

  /** Sends the watchers of the views that now belong to another instance there. */
  handOver(): void {
    for (const served of this.#served.values()) {
      if (this.#bus.owns(served.topic)) continue;
      this.#drop(served);
      this.#bus.feed(served.topic, 'nearby:update', FEED_CLOSED, '');
    }
  }

  distrust(): void {
    for (const atlas of this.#atlases.values()) atlas.distrust();
    for (const served of this.#served.values()) if (served.viewer) served.blocksCurrent = false;
  }

  /** Reads these users' blocks again, and applies them without waiting for a turn. */
  reviewBlocks(users: string[]): void {
    for (const served of this.#served.values()) {
      if (!served.viewer || !users.includes(served.viewer)) continue;
      served.blocksCurrent = false;
      this.#catchUp(served);
    }
  }

  #start(topic: string): Served {
    const name = readViewName(topic);
    let atlas = this.#atlases.get(name.space);
    if (!atlas) this.#atlases.set(name.space, (atlas = new Atlas(name.space, this.#bus, this.#positions)));
    const slice = this.#slices.reduce((least, other) => (other.size < least.size ? other : least));
    const version = this.#bus.clock.nextVersion();
    const { viewer } = name;
    const view = new View(name, atlas);
    const served = {
      topic,
      view,
      atlas,
      slice,
      version,
      openedAtVersion: 0,
      silentTurns: 0,
      viewer,
      blocksCurrent: !viewer,
    };
    this.#served.set(topic, served);
    slice.add(served);
    return served;
  }

  #drop(served: Served): void {
    this.#served.delete(served.topic);
    served.slice.delete(served);
  }

  #catchUp(served: Served): void {
    this.#refresh(served)?.then(
      () => this.#served.get(served.topic) === served && this.#catchUp(served),
      (err: unknown) => this.#log.debug({ err }, 'A view has to wait for its next turn'),
    );
  }

  #readBlocks(served: Served): Promise<void> {
    const reading: Promise<void> = this.#bus
      .request('chat:blocks', { user: served.viewer! })
      .then(({ users }) => {
        if (served.blocksCurrent !== reading) return;
        served.view.exclude(users);
        served.blocksCurrent = true;
      })
      .finally(() => {
        if (served.blocksCurrent === reading) served.blocksCurrent = false;
      });
    return (served.blocksCurrent = reading);
  }

  /** Publishes what has changed, or gives the loads that must finish first. */
  #refresh(served: Served): Promise<unknown> | undefined {
    const reading = served.blocksCurrent === true ? undefined : served.blocksCurrent || this.#readBlocks(served);
    // A list that is being shown goes on with the blocks that it has, or it would freeze while chat is down.
    if (reading && served.openedAtVersion === 0) return reading;
    const outcome = served.view.refresh();
    if (typeof outcome !== 'string')
      return Promise.all([reading, ...outcome.map((region) => served.atlas.load(region))]);
    if (outcome !== '' && served.openedAtVersion > 0) this.#publish(served, outcome);
    return reading;
  }

  #publish(served: Served, json: string): void {
    served.silentTurns = 0;
    this.#bus.feed(served.topic, 'nearby:update', ++served.version, json);
  }
}
