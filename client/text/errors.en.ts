import type { Reason } from '../../protocol/catalog.ts';
import type { clientRefusals } from '../core/failure.ts';

const OUT_OF_DATE = 'The server didn’t understand that. Reload the page and try again.';

/** A reason added to the protocol does not compile until it has a text here. */
export const errors = {
  'error.offline': 'No connection. Check your network and try again.',
  'error.bad_input': 'That can’t be used. Check what you typed.',
  'error.malformed': OUT_OF_DATE,
  'error.unknown_event': OUT_OF_DATE,
  'error.missing_ack': OUT_OF_DATE,
  'error.unknown_route': OUT_OF_DATE,
  'error.too_long': 'That’s too long. Shorten it and try again.',
  'error.request_too_large': 'That’s too large to send.',
  'error.no_session': 'You’ve been signed out. Enter again to carry on.',
  'error.too_fast': 'That was a lot at once. Wait a moment.',
  'error.too_many_connections': 'Proximity is open in too many tabs or devices. Close one.',
  'error.overloaded': 'The server is very busy right now.',
  'error.service_down': 'The server isn’t answering right now.',
  'error.no_answer': 'The server is taking too long to answer.',
  'error.fault': 'Something went wrong on the server.',
  'error.bad_invite': 'That invite doesn’t work. Ask for a new one.',
  'error.no_cell': 'Share your area first: who sees is seen.',
  'error.hidden': 'You’re hidden, so you can’t see others.',
} satisfies Record<`error.${Reason | keyof typeof clientRefusals}`, string>;
