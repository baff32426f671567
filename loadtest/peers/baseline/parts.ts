import type { Socket } from 'socket.io';
import { events, type EventName, type Input } from '../../../protocol/catalog.ts';
import { commonRefusals, Refusal } from '../../../protocol/errors.ts';
import { parse } from '../../../protocol/fields.ts';

export interface BaselineOptions {
  packagesDir: string;
  /** Where it listens for nginx. */
  socket: string;
  live: string;
  store: string;
  tile38?: string | undefined;
}

export interface User {
  id: string;
  name: string;
  cell?: string;
}

export function refusalOf(error: unknown): Refusal {
  return error instanceof Refusal ? error : commonRefusals.fault();
}

/** Answers one event of the public protocol, after checking its input by the same schema as Proximity. */
export function answer<Name extends EventName>(
  socket: Socket,
  name: Name,
  handler: (input: Input<Name>) => object | Promise<object>,
): void {
  async function handle(input: unknown, acknowledge?: (reply: object) => void): Promise<void> {
    try {
      const reply = await handler(parse<unknown>(events[name].input, input) as Input<Name>);
      acknowledge?.({ ok: true, ...reply });
    } catch (error) {
      acknowledge?.({ ok: false, error: refusalOf(error).body });
    }
  }
  socket.on<string>(name, handle);
}
