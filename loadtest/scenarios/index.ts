import type { Scenario } from '../scenario.ts';
import { switchScenario } from './switch.ts';

export const SCENARIOS: Scenario[] = [switchScenario];
