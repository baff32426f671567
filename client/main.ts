import './ui/tokens.css';
import './ui/base.css';
import './ui/controls.css';
import { Core } from './core/core.ts';
import { detectPlatform } from './core/platform.ts';
import { account } from './features/account/index.ts';
import { blocked } from './features/blocked/index.ts';
import { chats } from './features/chats/index.ts';
import { me } from './features/me/index.ts';
import { nearby } from './features/nearby/index.ts';
import { notifications } from './features/notifications/index.ts';
import { person } from './features/person/index.ts';
import { photos } from './features/photos/index.ts';
import { place } from './features/place/index.ts';
import { privacy } from './features/privacy/index.ts';
import { profile } from './features/profile/index.ts';
import { welcome } from './features/welcome/index.ts';
import { startApp } from './shell/app.ts';

// Tabs appear in this order, and the first is home.
startApp(new Core(detectPlatform()), [
  welcome,
  nearby,
  chats,
  person,
  photos,
  place,
  privacy,
  notifications,
  me,
  blocked,
  profile,
  account,
]);
