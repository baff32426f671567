import { eventSpecs } from '../protocol/catalog.ts';
import { commonRefusals, Refusal, type ErrorBody } from '../protocol/errors.ts';
import type { Aim } from '../protocol/feed.ts';
import { parse } from '../protocol/fields.ts';
import type { SocketOptions } from '../protocol/spec.ts';
import type { Bus } from '../runtime/bus/bus.ts';
import type { RateLimiter } from '../runtime/rate-limiter.ts';
import type { Connection, Retained, Slot } from './connection.ts';
import type { Feeds } from './feeds.ts';
import { ackPacket, pushPacket, type SocketRequest } from './packets.ts';
import { spendQuota } from './quotas.ts';
import type { Traffic } from './traffic.ts';

/** Checks what a client asks over its socket, sends it on as an event, and acknowledges it exactly once. */
export class SocketRequests {
  readonly #bus: Bus;
  readonly #limiter: RateLimiter;
  readonly #feeds: Feeds;
  readonly #traffic: Traffic;

  constructor(bus: Bus, limiter: RateLimiter, feeds: Feeds, traffic: Traffic) {
    this.#traffic = traffic;
    this.#bus = bus;
    this.#limiter = limiter;
    this.#feeds = feeds;
  }

  async handle(connection: Connection, { name, input, ack, error }: SocketRequest): Promise<void> {
    const event = typeof name === 'string' ? name : '';
    const spec = eventSpecs.get(event);
    const issuedAt = this.#bus.clock.nextVersion();
    try {
      if (this.#limiter.limits(connection.caller)) {
        await spendQuota(this.#limiter, event, spec, { user: connection.caller.user, address: connection.address });
      }
      if (error) throw new Refusal(error);
      if (!spec?.socket) throw commonRefusals.unknown_event();
      if (ack === undefined) throw commonRefusals.missing_ack();
      this.#send(connection, spec.socket, { name: event, input: parse(spec.input, input), issuedAt }, ack);
    } catch (refusal) {
      const json = JSON.stringify((refusal instanceof Refusal ? refusal : commonRefusals.bad_input()).body);
      connection.write(ack === undefined ? pushPacket('problem', `{"error":${json}}`) : ackPacket(ack, false, json));
    }
  }

  #send(connection: Connection, options: SocketOptions<unknown>, request: Retained, ack: string): void {
    const { retain, feed } = options;
    const { caller, callerJson } = connection;
    this.#traffic.note(connection);
    const waitMs = this.#traffic.waitMs(options.waitMs);
    const { name, input, issuedAt } = request;
    if (retain?.displaces) keep(connection, retain.slot, { issuedAt });
    this.#bus.forward(name, input, { caller, callerJson, issuedAt, waitMs }, (ok, json) => {
      // Where a feed is aimed is between the service and the gateway.
      connection.write(ackPacket(ack, ok, feed && ok ? '{}' : json));
      // What timed out may have been done. Replaying it after the break settles that it was.
      if (retain && (ok || (JSON.parse(json) as ErrorBody).code === 'timeout')) keep(connection, retain.slot, request);
      if (feed && ok) this.#feeds.follow(connection, feed.push, feed.variant(input), request, JSON.parse(json) as Aim);
    });
  }
}

function keep(connection: Connection, slot: string, request: Slot): void {
  const retained = (connection.retained ??= new Map<string, Slot>());
  if (request.issuedAt >= (retained.get(slot)?.issuedAt ?? 0)) retained.set(slot, request);
}
