import { Refusal, refusals, type ErrorBody } from '../../protocol/errors.ts';

/** What can go wrong before a request reaches the server. */
export const clientRefusals = refusals({
  cut_off: ['unavailable', 'The download broke off.'],
  offline: ['unavailable', 'The server cannot be reached.'],
});

/** Anything but a refusal is a fault in the client, and is thrown on. */
export function failureOf(error: unknown): ErrorBody {
  if (error instanceof Refusal) return error.body;
  throw error;
}
