import { account } from '../features/account/text.en.ts';
import { blocked } from '../features/blocked/text.en.ts';
import { chats } from '../features/chats/text.en.ts';
import { me } from '../features/me/text.en.ts';
import { nearby } from '../features/nearby/text.en.ts';
import { notifications } from '../features/notifications/text.en.ts';
import { person } from '../features/person/text.en.ts';
import { photos } from '../features/photos/text.en.ts';
import { place } from '../features/place/text.en.ts';
import { privacy } from '../features/privacy/text.en.ts';
import { profile } from '../features/profile/text.en.ts';
import { welcome } from '../features/welcome/text.en.ts';
import { common } from './common.en.ts';
import { errors } from './errors.en.ts';

export const en = {
  ...common,
  ...errors,
  ...welcome,
  ...nearby,
  ...chats,
  ...person,
  ...blocked,
  ...photos,
  ...place,
  ...privacy,
  ...notifications,
  ...me,
  ...profile,
  ...account,
};
