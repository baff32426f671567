import type { Meter } from '../scenario.ts';
import type { Crowd } from './crowd.ts';
import type { Transport } from './lines.ts';
import { until } from './timing.ts';
import { ACK_TIMEOUT_MS, type User } from './user.ts';

const TEXT = 'Are you still by the fountain? I can be there in ten minutes.';

/** Told of each message's fate, exactly once. */
export interface Outcomes {
  /** It was acknowledged, and its recipient had it after this long. */
  delivered(latencyMs: number, dueAtMs: number): void;
  refused(reason: string, dueAtMs: number): void;
  /** It was never acknowledged, or never arrived. */
  lost(dueAtMs: number): void;
}

export function outcomesFor(meter: Meter): Outcomes {
  return {
    delivered: (latencyMs) => meter.record(latencyMs),
    refused: (reason) => meter.fail(reason),
    lost: () => meter.lose(),
  };
}

interface Flight {
  dueAtMs: number;
  outcomes: Outcomes;
  acknowledged: boolean;
  latencyMs: number | undefined;
}

/** Pairs of users who have accepted each other, and the messages in flight between them. */
export class Talk {
  readonly #crowd: Crowd;
  readonly #transport: Transport;
  /** Each pair stands side by side. */
  readonly #users: User[] = [];
  readonly #flights = new Map<string, Flight>();
  #sent = 0;

  constructor(crowd: Crowd, transport: Transport = 'websocket') {
    this.#crowd = crowd;
    this.#transport = transport;
  }

  get size(): number {
    return this.#users.length;
  }

  /** Makes it this many connected users, rounded up to whole pairs. */
  async resize(wanted: number): Promise<void> {
    const count = 2 * Math.ceil(wanted / 2);
    for (const user of this.#users.splice(count)) user.drop();
    const newcomers = await this.#crowd.gather(count - this.size);
    this.#users.push(...newcomers);
    await this.#crowd.setUp(this.#users, (user) => user.connect(this.#transport));
    await this.#crowd.setUp(newcomers, (user, index) => {
      user.on('chat:message', ({ to, clientId }) => to === user.id && this.#arrive(clientId));
      return user.call('chat:send', { to: newcomers[index ^ 1]!.id, clientId: 'hello', text: 'Hello' });
    });
  }

  /** The next user in turn writes to their partner. */
  send(dueAtMs: number, outcomes: Outcomes): void {
    // All first halves of the pairs write, then all second halves, so that a reply never crosses its question.
    const turn = 2 * (this.#sent % this.size);
    const index = turn < this.size ? turn : turn - this.size + 1;
    const clientId = String(this.#sent++);
    const flight: Flight = { dueAtMs, outcomes, acknowledged: false, latencyMs: undefined };
    this.#flights.set(clientId, flight);
    this.#users[index]!.emit('chat:send', { to: this.#users[index ^ 1]!.id, clientId, text: TEXT }, (ack) => {
      if (!this.#flights.has(clientId)) return;
      if (ack?.ok) {
        flight.acknowledged = true;
        return this.#land(clientId, flight);
      }
      this.#flights.delete(clientId);
      if (ack) outcomes.refused(ack.error.reason, dueAtMs);
      else outcomes.lost(dueAtMs);
    });
  }

  /** Waits for what is in flight as long as the web client would. The rest is lost. */
  async drain(signal: AbortSignal): Promise<void> {
    await until(() => this.#flights.size === 0, ACK_TIMEOUT_MS, signal);
    if (!signal.aborted) for (const { outcomes, dueAtMs } of this.#flights.values()) outcomes.lost(dueAtMs);
    this.#flights.clear();
  }

  #arrive(clientId: string): void {
    const flight = this.#flights.get(clientId);
    if (!flight) return;
    flight.latencyMs ??= performance.now() - flight.dueAtMs;
    this.#land(clientId, flight);
  }

  #land(clientId: string, { acknowledged, latencyMs, dueAtMs, outcomes }: Flight): void {
    if (!acknowledged || latencyMs === undefined) return;
    this.#flights.delete(clientId);
    outcomes.delivered(latencyMs, dueAtMs);
  }
}
