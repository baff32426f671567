import type { Scenario } from '../scenario.ts';
import { chat } from './chat.ts';
import { connections } from './connections.ts';
import { journey } from './journey.ts';
import { media } from './media.ts';
import { nearby } from './nearby.ts';
import { overload } from './overload.ts';
import { routes } from './routes.ts';
import { switchScenario } from './switch.ts';
import { servers } from './servers.ts';

export const SCENARIOS: Scenario[] = [
  switchScenario,
  nearby,
  chat,
  media,
  connections,
  journey,
  overload,
  routes,
  servers,
];
