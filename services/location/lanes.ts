import { NEARBY_SIZE } from '../../protocol/limits.ts';
import { HASH_RANGE, hashOf } from '../../runtime/bus/rendezvous.ts';
import type { Standing } from './positions.ts';

const MAX_LANES = 16;
/** Steps of this size leave any number of lanes evenly spread round the ranks. */
const GOLDEN_FRACTION = (Math.sqrt(5) - 1) / 2;

/** What a view's topic says. */
export interface ViewName {
  space: string;
  cell: string;
  lane: string;
  /** Set on a lane of one person's own, which leaves out those on either side of their blocks. */
  viewer: string | undefined;
  radiusMeters: number;
}

/** Everyone in a quiet cell shares one view. A crowd is split into lanes, which break ties differently. */
export function anchorOf(space: string, user: string, { cell, sharing }: Standing, hasBlocks: boolean): string {
  const lanes = Math.min(MAX_LANES, Math.max(1, Math.floor(sharing / NEARBY_SIZE)));
  return `${space}/${cell}/${hashOf(user) % lanes}/${hasBlocks ? user : ''}`;
}

export function readViewName(topic: string): ViewName {
  const [space, cell, lane, viewer, radius] = topic.split('/') as [string, string, string, string, string];
  return { space, cell, lane, viewer: viewer || undefined, radiusMeters: Number(radius) };
}

export function firstRankOf(lane: string): number {
  return Math.floor(((Number(lane) * GOLDEN_FRACTION) % 1) * HASH_RANGE);
}
