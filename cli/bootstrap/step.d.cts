import type { SpawnOptions } from 'node:child_process';

export function runStep(command: string, args: string[], options?: SpawnOptions): Promise<boolean>;
