import type { BenchMessage } from '../../../protocol/subjects/bench.ts';
import type { SeriesContext } from '../../scenario.ts';

/** How a process reaches a running system. It travels as JSON. */
export interface Address {
  server: string;
  /** Where a peer's packages are installed. */
  packagesDir?: string;
}

/** A caller or a responder, as it joins. */
export interface Member {
  id: string;
  /** Whether it answers requests, each with the request's own message. Responders share the requests. */
  echoes: boolean;
  /** The one topic that it hears. Every member on a topic gets every notice. */
  topic: string;
  onNotice(message: BenchMessage): void;
}

export interface Transport {
  /** Rejects after `REQUEST_TIMEOUT_MS` at the latest. */
  request(message: BenchMessage): Promise<BenchMessage>;
  /** One sender's notices arrive in order. */
  publish(topic: string, message: BenchMessage): void;
}

/** All that differs between Proximity's switch and a peer. The work, its checks and its timing are shared. */
export interface System {
  /** Runs in the master, and starts whatever stands between callers and responders. */
  start(context: SeriesContext, switchWorkers: number): Promise<Address>;
  /** Runs in each caller and responder. */
  connect(address: Address, member: Member): Promise<Transport>;
}
