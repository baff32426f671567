import type { Reason } from '../../protocol/catalog.ts';
import type { clientRefusals } from '../core/failure.ts';
import { chatErrors } from '../features/chats/text.en.ts';
import { pushErrors } from '../features/notifications/text.en.ts';
import { photoErrors } from '../features/photos/text.en.ts';

const OUT_OF_DATE = 'The server didn’t understand that. Reload the page and try again.';

/** A reason added to the protocol does not compile until it has a text here. */
export const errors = {
  'error.offline': 'No connection. Check your network and try again.',
  'error.cut_off': 'The download broke off. Try again.',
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
  'error.bad_load_test_token': 'That load-test token is wrong.',
  'error.bad_device_code': 'That code is wrong, used or too old. Make a new one on your other device.',
  'error.no_such_device': 'That device is signed out already.',
  'error.bad_handle': 'Enter a username.',
  'error.short_password': 'That password is too short.',
  'error.handle_taken': 'That username is taken. Try another.',
  'error.already_account': 'You have an account already.',
  'error.account_needed': 'Create an account first.',
  'error.bad_sign_in': 'Wrong username or password.',
  'error.bad_recovery': 'Wrong username or recovery code.',
  'error.wrong_password': 'That isn’t your current password.',
  'error.too_many_guesses': 'Too many wrong passwords. Wait 15 minutes, or use your recovery code.',
  'error.no_cell': 'Share your area first: who sees is seen.',
  'error.hidden': 'You’re hidden, so you can’t see others.',
  ...chatErrors,
  ...photoErrors,
  ...pushErrors,
} satisfies Record<`error.${Reason | keyof typeof clientRefusals}`, string>;
