// A process that does one job at a time for the media service. Decoders can hang, crash or hoard memory.
import { buffer } from 'node:stream/consumers';
import { Refusal, type ErrorBody } from '../../protocol/errors.ts';
import type { Upload } from '../../protocol/fields.ts';
import { readSealed } from '../../runtime/sealed.ts';
import { readSettings, roleSettings } from '../../runtime/settings.ts';
import { openStorage } from '../../runtime/storage.ts';
import { makeAvatar, makePhoto } from './convert.ts';

const storage = openStorage(readSettings({ PROXIMITY_DATA_DIR: roleSettings.PROXIMITY_DATA_DIR }));

const jobs = {
  photo: async (upload: Upload) => makePhoto(await readSealed(storage, upload)),
  avatar: async (storageKey: string) => makeAvatar(await buffer(await storage.read(storageKey))),
};

export type JobName = keyof typeof jobs;
export type JobInput<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0];
export type JobResult<Name extends JobName> = Awaited<ReturnType<(typeof jobs)[Name]>>;
export type Outcome = { result: unknown; memoryBytes: number } | { refusal: ErrorBody; memoryBytes: number };

async function run({ name, input }: { name: JobName; input: never }): Promise<Outcome> {
  try {
    return { result: await jobs[name](input), memoryBytes: process.memoryUsage.rss() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { refusal: error.body, memoryBytes: process.memoryUsage.rss() };
  }
}

process.title = 'proximity:image-worker';
// An orderly exit would wait for the decoder's thread.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
process.on('message', (job: Parameters<typeof run>[0]) => void run(job).then((outcome) => process.send?.(outcome)));
