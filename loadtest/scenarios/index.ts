import type { Scenario } from '../scenario.ts';
import { switchScenario } from './switch.ts';
import { servers } from './servers.ts';

export const SCENARIOS: Scenario[] = [switchScenario, servers];
