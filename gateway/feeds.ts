import { pushSpecs } from '../protocol/catalog.ts';
import { FEED_CLOSED, feedTopic, splitSnapshot, type Aim, type FeedState } from '../protocol/feed.ts';
import type { PushSpec } from '../protocol/spec.ts';
import type { Bus } from '../runtime/bus/bus.ts';
import type { Connection, Retained } from './connection.ts';
import { pushPacket } from './packets.ts';
import type { Traffic } from './traffic.ts';

const REOPEN_PAUSE_MS = 500;
const NONE: readonly Follower[] = [];

const feedOf = (push: string): NonNullable<PushSpec['feed']> => pushSpecs.get(push)!.feed!;

/** One connection on one feed. */
export interface Follower {
  readonly connection: Connection;
  readonly push: string;
  /** The request that asks where the feed points now. */
  request: Retained;
  variant: string;
  order: number;
  topic: Topic | undefined;
  /** What the client holds. Undefined while it waits for a snapshot. */
  version: number | undefined;
  /** What it held before this topic, for as long as a snapshot that builds on that would do. */
  from?: FeedState | undefined;
}

interface Topic {
  readonly name: string;
  readonly push: string;
  readonly followers: Set<Follower>;
  /** The highest version heard. */
  latest: number;
  /** Stands for the request for a snapshot that is under way. */
  opening: object | undefined;
}

/**
 * Keeps each follower on exactly one version of its topic: it is given a snapshot, then only the difference that
 * follows on what it has. Anything out of step gets it a new snapshot.
 */
export class Feeds {
  readonly #bus: Bus;
  readonly #traffic: Traffic;
  readonly #topics = new Map<string, Topic>();
  readonly #followers = new Map<Connection, readonly Follower[]>();

  constructor(bus: Bus, traffic: Traffic) {
    this.#traffic = traffic;
    this.#bus = bus;
  }

  followedBy(connection: Connection): readonly Follower[] {
    return this.#followers.get(connection) ?? NONE;
  }

  /** Starts a feed, in place of whatever the connection followed under that push. */
  follow(connection: Connection, push: string, variant: string, request: Retained, aim: Aim): void {
    if (!connection.open) return;
    let follower = this.#find(connection, push);
    if (follower) Object.assign(follower, { variant, request });
    else {
      follower = { connection, push, request, variant, order: 0, topic: undefined, version: undefined };
      this.#followers.set(connection, this.followedBy(connection).concat(follower));
    }
    this.restart(follower, aim);
  }

  /** Like `aim`, but a snapshot follows even if the topic stays the same. */
  restart(follower: Follower, aim: Aim): void {
    if (!this.#holds(follower)) return;
    follower.version = follower.from = undefined;
    this.aim(follower.connection, follower.push, aim);
    if (follower.topic) this.#open(follower.topic);
  }

  aim(connection: Connection, push: string, { anchor, order }: Aim): void {
    const follower = this.#find(connection, push);
    if (!follower || order < follower.order) return;
    follower.order = order;
    if (anchor === undefined) return this.end(follower);
    const name = feedTopic(anchor, follower.variant);
    if (name === follower.topic?.name) return;
    const { topic: left, version } = follower;
    this.#leave(follower);
    let topic = this.#topics.get(name);
    if (!topic) {
      topic = { name, push, followers: new Set(), latest: 0, opening: undefined };
      this.#topics.set(name, topic);
      this.#bus.subscribe(name, this.#traffic.waitMs(feedOf(push).waitMs));
    }
    topic.followers.add(follower);
    follower.topic = topic;
    const alone = left && version !== undefined && topic.followers.size === 1;
    follower.from = alone ? { topic: left.name, version } : undefined;
    this.#open(topic, follower.from);
  }

  end(follower: Follower): void {
    if (!this.#holds(follower)) return;
    const { connection, push } = follower;
    this.#leave(follower);
    this.#followers.set(
      connection,
      this.followedBy(connection).filter((other) => other !== follower),
    );
    connection.write(pushPacket(push, JSON.stringify(feedOf(push).end)));
  }

  /** For a connection that has closed. */
  drop(connection: Connection): void {
    for (const follower of this.followedBy(connection)) this.#leave(follower);
    this.#followers.delete(connection);
  }

  deliver(name: string, json: string, version: number): void {
    const topic = this.#topics.get(name);
    if (!topic) return;
    const closed = version === FEED_CLOSED;
    topic.latest = closed ? 0 : Math.max(topic.latest, version);
    const packet = json === '' ? undefined : pushPacket(topic.push, json);
    let outOfStep = false;
    for (const follower of topic.followers) {
      if (follower.version === version - 1) {
        follower.version = version;
        if (packet !== undefined) follower.connection.write(packet);
      } else if (follower.version !== undefined && (closed || follower.version < version)) {
        follower.version = undefined;
        outOfStep = true;
      }
    }
    if (outOfStep) this.#open(topic);
  }

  /** After a break, a snapshot that is still on its way may be older than it looks. */
  forgetOpenings(): void {
    for (const topic of this.#topics.values()) {
      topic.latest = 0;
      if (topic.opening) this.#openLater(topic);
    }
  }

  #find(connection: Connection, push: string): Follower | undefined {
    return this.followedBy(connection).find((follower) => follower.push === push);
  }

  #holds(follower: Follower): boolean {
    return this.followedBy(follower.connection).includes(follower);
  }

  #leave(follower: Follower): void {
    const { topic } = follower;
    follower.topic = follower.version = undefined;
    if (!topic?.followers.delete(follower) || topic.followers.size > 0) return;
    this.#topics.delete(topic.name);
    this.#bus.unsubscribe(topic.name);
  }

  /** One whole snapshot serves everyone who is waiting when it arrives. */
  #open(topic: Topic, from?: FeedState): void {
    if (topic.opening || topic.followers.size === 0) return;
    const opening = (topic.opening = {});
    const { open, waitMs } = feedOf(topic.push);
    this.#bus.forward(open, { topic: topic.name, from }, { waitMs: this.#traffic.waitMs(waitMs) }, (ok, json) => {
      if (topic.opening !== opening) return;
      const snapshot = ok ? splitSnapshot(json) : undefined;
      if (!snapshot || snapshot.version < topic.latest) {
        topic.latest = 0;
        return this.#openLater(topic);
      }
      topic.opening = undefined;
      const packet = pushPacket(topic.push, snapshot.pushJson);
      let passedOver = false;
      for (const follower of topic.followers) {
        if (follower.version !== undefined) continue;
        if (snapshot.relative && follower.from !== from) passedOver = true;
        else {
          follower.version = snapshot.version;
          follower.connection.write(packet);
        }
      }
      if (passedOver) this.#open(topic);
    });
  }

  #openLater(topic: Topic): void {
    const pause = (topic.opening = {});
    setTimeout(() => {
      if (topic.opening !== pause) return;
      topic.opening = undefined;
      this.#open(topic);
    }, REOPEN_PAUSE_MS).unref();
  }
}
