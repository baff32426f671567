import { ECDH } from 'node:crypto';
import { pushRefusals } from '../../protocol/subjects/push.ts';
import type { RoleContext } from '../../runtime/role.ts';
import { pushServiceOf } from './endpoints.ts';
import { Notifier } from './notifier.ts';
import { loadVapidKeys, Poster } from './poster.ts';
import { Subscriptions } from './subscriptions.ts';

function checkPublicKey(p256dh: string): void {
  try {
    ECDH.convertKey(p256dh, 'prime256v1', 'base64url');
  } catch {
    throw pushRefusals.bad_push_key();
  }
}

export async function setUpPush(context: RoleContext): Promise<void> {
  const { bus, settings, connect } = context;
  const [store, live] = await Promise.all([connect('store'), connect('live')]);
  const keys = await loadVapidKeys(store);
  const subscriptions = new Subscriptions(store);
  const notifier = new Notifier(context, live, subscriptions, new Poster(keys, settings.PROXIMITY_PUSH_CONTACT));

  bus.serve('push:key', () => ({ key: keys.publicKey }));

  bus.serve('push:subscribe', async ({ endpoint, keys }, { caller }) => {
    if (!pushServiceOf(endpoint, settings.PROXIMITY_PUSH_ORIGINS)) throw pushRefusals.unknown_push_service();
    checkPublicKey(keys.p256dh);
    await subscriptions.add(caller, { endpoint: new URL(endpoint).href, keys }, Math.floor(bus.clock.nowMs()));
    return {};
  });

  bus.serve('push:unsubscribe', async (_, { caller }) => {
    const own = (await subscriptions.of(caller.user)).find(({ session }) => session === caller.session);
    if (own) await subscriptions.remove(own);
    return {};
  });

  bus.serve('push:notify', async ({ notifications }) => {
    await Promise.all(notifications.map(({ user, notification }) => notifier.notify(user, notification)));
    return {};
  });

  bus.serve('push:erase', async ({ user }) => {
    await Promise.all((await subscriptions.of(user)).map((recipient) => subscriptions.remove(recipient)));
    return { done: true };
  });

  // An endpoint's path and the keys are credentials, and an export gets passed around.
  bus.serve('push:export', async (_, { caller }) => {
    const json = (await subscriptions.of(caller.user)).map(({ endpoint, at }) => ({
      pushService: new URL(endpoint).host,
      renewedAt: new Date(at).toISOString(),
    }));
    return { files: [{ path: 'notifications.json', json }] };
  });
}
