import { connect, http } from '../../../e2e/testing/person.ts';
import { startSystem } from '../../../e2e/testing/system.ts';
import { USER_DATA_ROLES } from '../../../protocol/subjects/user-data.ts';
import { setUpSession } from '../service.ts';

export const PASSWORD = 'correct horse';

const USUAL = {
  'chat:relation': () => ({ accepted: false }),
  'media:avatar': ({ id }) => ({ url: `/avatars/${id}.webp` }),
  'media:keepAvatar': () => ({}),
  ...Object.fromEntries(
    USER_DATA_ROLES.flatMap((role) => [
      [`${role}:erase`, () => ({ done: true })],
      [`${role}:export`, () => ({ files: [] })],
    ]),
  ),
};

/**
 * The session service with rate limits on, among stand-ins for the other roles. A test scripts those through `answers`
 * and reads `heard`. Each request comes from a new address unless it names one.
 */
export async function startAmongNeighbours(redis) {
  const heard = [];
  const answers = { ...USUAL };
  const standIn = (role) => (context) => {
    for (const name of Object.keys(USUAL).filter((each) => each.startsWith(role))) {
      context.bus.serve(name, (input) => (heard.push({ name, ...input }), answers[name](input)));
    }
  };
  const services = {
    session: setUpSession,
    ...Object.fromEntries(USER_DATA_ROLES.map((role) => [role, standIn(role)])),
  };
  const system = await startSystem({ redis, services, env: { PROXIMITY_RATE_LIMITS: 'on' } });

  let count = 0;
  const call = (method, route, body?, token?, address?) => {
    const headers = { 'x-real-ip': address ?? `10.0.${++count >> 8}.${count & 255}` };
    return http(system.urls[count % 2], method, route, { body, token, headers });
  };
  const sockets = [];
  return {
    system,
    heard,
    answers,
    call,
    reset: () => Object.assign(answers, USUAL),
    signUp: (handle, more = {}, token?) =>
      call('POST', '/api/accounts', { handle, password: PASSWORD, name: 'Ann', ...more }, token),
    signIn: (handle, password = PASSWORD, address?) =>
      call('POST', '/api/sessions', { handle, password }, undefined, address),
    statusOf: async ({ token }) => (await call('GET', '/api/me', undefined, token)).status,
    async socketOf({ token, user }) {
      sockets.push(await connect(system.urls[0], token, user.id));
      return sockets.at(-1);
    },
    /** Every key in the store that mentions `text`, and what it holds. */
    async stored(text) {
      const { client } = system.store;
      const read = {
        hash: (key) => client.hgetall(key),
        string: (key) => client.get(key),
        zset: (key) => client.zrange(key, 0, -1),
      };
      const keys = await client.keys('*');
      const all = await Promise.all(
        keys.map(async (key) => JSON.stringify([key, await read[await client.type(key)]?.(key)])),
      );
      return all.filter((entry) => entry.includes(text));
    },
    async stop() {
      for (const socket of sockets) socket.close();
      await system.stop();
    },
  };
}
