import { createECDH, randomBytes, randomUUID } from 'node:crypto';
import { BIO_MAX_CODE_POINTS } from '../../../protocol/account-limits.ts';
import type { EventName, Sent } from '../../../protocol/catalog.ts';
import { HISTORY_MAX_LIMIT } from '../../../protocol/limits.ts';
import { PLACES } from '../../users/area.ts';
import { generatePhoto } from '../../users/photo.ts';
import { jsonOf, type User } from '../../users/user.ts';
import { ask, PASSWORD, say, type World } from './world.ts';

const MEGAPIXELS_PER_SIZE = 0.01;

/** A name that can never resolve, so no real push service is involved. Only our own stack is set to allow it. */
export const PUSH_ORIGIN = 'https://push.invalid';
export const NEED_PUSH_ORIGIN: EventName[] = ['push:subscribe', 'push:unsubscribe'];

/** Prepares one call, which is not timed, and gives the call, which is. */
export type Prepare = (world: World) => Promise<() => Promise<unknown>>;

type Row = [name: EventName, Prepare];

/** `arrange` gives the caller and the input. */
function row<Name extends EventName>(name: Name, arrange: (world: World) => Promise<[User, Sent<Name>]>): Row {
  const prepare: Prepare = async (world) => {
    const [user, input] = await arrange(world);
    return () => ask(user, name, input);
  };
  return [name, prepare];
}

/** Called by the regular. */
function regular<Name extends EventName>(
  name: Name,
  input: (partner: User, user: User, world: World) => Sent<Name> | Promise<Sent<Name>>,
): Row {
  return row(name, async (world) => {
    const { user, partner } = await world.regular();
    return [user, await input(partner, user, world)];
  });
}

const none = (): Record<string, never> => ({});
const withPartner = ({ id }: User): { with: string } => ({ with: id });

async function requester(user: User, world: World): Promise<User> {
  const stranger = await world.newUser();
  await say(stranger, user);
  return stranger;
}

async function upload(world: World): Promise<() => Promise<Buffer>> {
  const [user, photo] = await Promise.all([world.linked(), generatePhoto(world.size * MEGAPIXELS_PER_SIZE)]);
  return () => user.fetch('POST', '/api/media', photo);
}

function subscription(): Sent<'push:subscribe'> {
  return {
    endpoint: `${PUSH_ORIGIN}/${randomUUID()}`,
    keys: { p256dh: createECDH('prime256v1').generateKeys('base64url'), auth: randomBytes(16).toString('base64url') },
  };
}

async function onSocket(world: World): Promise<User> {
  const user = await world.linked();
  await user.connect();
  return user;
}

/** By what the size counts. */
export const ROUTES: Record<string, Row[]> = {
  'conversations, messages and blocks': [
    regular('chat:inbox', none),
    regular('chat:history', ({ id }) => ({ with: id, limit: HISTORY_MAX_LIMIT })),
    regular('chat:conversation', withPartner),
    regular('chat:send', ({ id }) => ({ to: id, clientId: randomUUID(), text: 'On my way' })),
    regular('chat:mark', async (partner, user) => {
      const { message } = await say(partner, user);
      return { with: partner.id, seq: message.seq, as: 'read' as const };
    }),
    regular('chat:typing', withPartner),
    regular('chat:delete', async (partner, user) => ({
      with: partner.id,
      seq: (await say(user, partner)).message.seq,
    })),
    regular('chat:mute', ({ id }) => ({ with: id, muted: false })),
    regular('chat:pause', () => ({ paused: false })),
    regular('user:blocked', none),
    regular('profile:get', ({ id }) => ({ id })),
    regular('me:get', none),
    regular('me:export', none),
    regular('me:update', (_partner, _user, { size }) => ({ bio: 'b'.repeat(Math.min(size, BIO_MAX_CODE_POINTS)) })),
    regular('user:block', async ({ id }, user) => {
      await ask(user, 'user:unblock', { id });
      return { id };
    }),
    regular('user:unblock', async ({ id }, user) => {
      await ask(user, 'user:block', { id });
      return { id };
    }),
    regular('chat:accept', async (_, user, world) => withPartner(await requester(user, world))),
  ],
  conversations: [
    row('chat:clear', async (world) => [await world.newWithChats(), withPartner((await world.others())[0]!)]),
    row('chat:declineAll', async (world) => [await world.newWithRequests(), {}]),
    row('me:delete', async (world) => [await world.newWithChats(), {}]),
  ],
  neighbours: [
    row('location:set', async (world) => [await world.onlooker(), { cell: world.area.cellOf(world.area.anywhere()) }]),
    row('nearby:watch', async (world) => {
      await world.place(await world.onlooker());
      return [await world.onlooker(), { radius: PLACES.city.radius }];
    }),
    row('location:clear', async (world) => {
      await world.place(await world.onlooker());
      return [await world.onlooker(), {}];
    }),
  ],
  'nothing that grows': [
    ['guest:create', ({ crowd }) => Promise.resolve(() => crowd.enter())],
    ['account:create', (world) => world.crowd.enter().then((user) => () => world.signUp(user))],
  ],
  'sessions (one for 5 items)': [
    row('session:list', async (world) => [await world.linked(), {}]),
    row('session:end', async (world) => [await world.link(await world.linked()), {}]),
    row('session:revoke', async (world) => {
      const { devices } = await ask(await world.link(await world.linked()), 'session:list', {});
      return [await world.linked(), { id: devices[0]!.id }];
    }),
    row('session:endAll', async (world) => [await world.newWithSessions(), {}]),
    row('deviceCode:create', async (world) => [await world.linked(), {}]),
    row('deviceCode:redeem', async (world) => {
      const user = await world.newWithSessions();
      return [user, await ask(user, 'deviceCode:create', {})];
    }),
    row('session:create', async (world) => {
      const { user, handle } = await world.newAccount();
      return [user, { handle, password: PASSWORD }];
    }),
    row('password:change', async (world) => [
      (await world.newAccount()).user,
      { password: PASSWORD, newPassword: PASSWORD },
    ]),
    row('recovery:replace', async (world) => [(await world.newAccount()).user, { password: PASSWORD }]),
    [
      'account:recover',
      async (world) => {
        const { user, handle, recoveryCode: code } = await world.newAccount();
        // It ends every other session, and the crowd needs one to delete the user with.
        return async () => {
          const { token } = await ask(user, 'account:recover', { handle, code, password: PASSWORD });
          world.crowd.adopt(user.id, token);
        };
      },
    ],
    row('push:key', async (world) => [await onSocket(world), {}]),
    row('push:subscribe', async (world) => [await onSocket(world), subscription()]),
    row('push:unsubscribe', async (world) => {
      await ask(await onSocket(world), 'push:subscribe', subscription());
      return [await onSocket(world), {}];
    }),
  ],
  'pixels (10,000 an item)': [
    ['media:upload', upload],
    [
      'media:download',
      async (world) => {
        const { url } = jsonOf<'media:upload'>(await (await upload(world))());
        const user = await world.linked();
        return () => user.fetch('GET', url);
      },
    ],
  ],
};
