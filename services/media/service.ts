import { commonRefusals } from '../../protocol/errors.ts';
import { PHOTO_WAIT_MS, PHOTO_WORK_MS, STORED_BYTES_PER_USER } from '../../protocol/limits.ts';
import { isLimited } from '../../runtime/rate-limiter.ts';
import type { RoleContext } from '../../runtime/role.ts';
import { INCOMING, openStorage } from '../../runtime/storage.ts';
import { Avatars } from './avatars.ts';
import { Lane } from './lane.ts';
import { Photos } from './photos.ts';
import { Workers } from './workers.ts';

const SWEEP_MS = 5 * 60_000;
/** Far longer than any upload is in hand, so that only what a dead process left is this old. */
const ORPHAN_AFTER_MS = 15 * 60_000;

export async function setUpMedia({ bus, log, settings, connect, every, onStart, onStop }: RoleContext): Promise<void> {
  const storage = openStorage(settings);
  const photos = new Photos(await connect('store'), storage);
  const avatars = new Avatars(storage);
  const workers = new Workers(settings);
  const photoLane = new Lane({ running: 2, waiting: 64, waitMs: PHOTO_WAIT_MS });
  // An avatar is quick work under an ordinary request's deadline, so it does not queue behind uploads.
  const avatarLane = new Lane({ running: 1, waiting: 32, waitMs: 2000 });

  bus.serve('media:upload', async (upload, { caller }) => {
    const photo = await photoLane.run(caller.user, () => workers.run('photo', upload, PHOTO_WORK_MS));
    // An upload can outlast the erasure of its account, whose last round only waits for ordinary requests.
    const { alive } = await bus.request('session:alive', { user: caller.user, tokenHash: caller.session });
    if (!alive) throw commonRefusals.no_session();
    return photos.add(caller.user, photo, isLimited(settings, caller) ? STORED_BYTES_PER_USER : 0);
  });

  bus.serve('media:download', async ({ owner, file }, { caller }) => ({
    storageKey: await photos.keyFor(caller.user, owner, file),
  }));

  bus.serve('media:grant', async (grant, { caller }) => ({ media: await photos.grant(caller.user, grant) }));

  bus.serve('media:revoke', async (grant, { caller }) => {
    await photos.revoke(caller.user, grant);
    return {};
  });

  bus.serve('media:avatar', async ({ id }, { caller: { user } }) => {
    const key = await photos.ownKey(user, id);
    return {
      url: await avatars.add(user, await avatarLane.run(user, () => workers.run('avatar', key, PHOTO_WORK_MS))),
    };
  });

  bus.serve('media:keepAvatar', async ({ url }, { caller }) => {
    await avatars.keepOnly(caller.user, url);
    return {};
  });

  bus.serve('media:export', async ({ cursor }, { caller: { user } }) => {
    const page = await photos.exportPage(user, cursor);
    return cursor === undefined ? { ...page, files: [...(await avatars.exportAll(user)), ...page.files] } : page;
  });

  bus.serve('media:erase', async ({ user }) => {
    await Promise.all([photos.erase(user), avatars.erase(user)]);
    return { done: true };
  });

  async function sweep(): Promise<void> {
    for (const { key, writtenAtMs } of await storage.list(INCOMING)) {
      if (Date.now() - writtenAtMs > ORPHAN_AFTER_MS) await storage.remove(key);
    }
    await photos.clearUnused(Date.now());
  }
  onStart(() => void sweep().catch((err: unknown) => log.warn({ err }, 'Clearing failed, and will run again')));
  every(SWEEP_MS, sweep);
  onStop(() => workers.close());
}
