import { moleculer } from '../../peers/moleculer.ts';
import { nats } from '../../peers/nats.ts';
import { proximity } from './proximity.ts';

export const SYSTEMS = { proximity, moleculer, nats };
export type SystemName = keyof typeof SYSTEMS;
