function scramble(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35);
  return (value ^ (value >>> 16)) >>> 2;
}

export const HASH_RANGE = 2 ** 30;

/** The same number below `HASH_RANGE` in every process: FNV-1a, scrambled. It spreads keys, and guards nothing. */
export function hashOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < key.length; i++) hash = Math.imul(hash ^ key.charCodeAt(i), 0x01000193);
  return scramble(hash);
}

/** Gives each key to one of a role's instances. When one comes or goes, only its own share of the keys moves. */
export class Rendezvous {
  readonly instances: readonly string[];
  readonly #seeds: number[];

  constructor(instances: string[]) {
    this.instances = instances.toSorted();
    this.#seeds = this.instances.map(hashOf);
  }

  pick(keyHash: number): string | undefined {
    let best = 0;
    let bestWeight = -1;
    for (let i = 0; i < this.#seeds.length; i++) {
      const weight = scramble(keyHash ^ this.#seeds[i]!);
      if (weight > bestWeight) {
        best = i;
        bestWeight = weight;
      }
    }
    return this.instances[best];
  }
}
