import { REDIS_KINDS } from '../../e2e/testing/redis-server.ts';
import { waitFor } from '../../e2e/testing/wait-for.ts';
import { SESSIONS_PER_USER } from '../../protocol/account-limits.ts';
import { chatRefusals } from '../../protocol/subjects/chat.ts';
import { mediaRefusals } from '../../protocol/subjects/media.ts';
import { credentialOf } from '../../runtime/token.ts';
import { Accounts } from './accounts.ts';
import { handleKeyOf, Handles } from './handles.ts';
import { Passwords } from './passwords.ts';
import { Sessions } from './sessions.ts';
import { PASSWORD, startAmongNeighbours } from './testing/neighbours.ts';

const reasons = (replies) => replies.map(({ status, error }) => error?.reason ?? status);

test.each([
  ['ann', ' ANN\u00a0'],
  ['ann', 'Ａｎ\u200bｎ'],
  ['zoë', 'ZOE\u0308'],
  ['straße', 'STRASSE'],
  ['οδος', 'ΟΔΟΣ'],
  ['ilık', 'İLIK'],
  ['ガ 太郎', 'ｶﾞ\u3000 太郎'],
])('%j and %j are one handle', (one, other) => {
  expect(handleKeyOf(other)).toBe(handleKeyOf(one));
  expect(handleKeyOf(`${one}2`)).not.toBe(handleKeyOf(one));
});

test('a burst of passwords is cut off by the length of the queue and by its deadlines', async () => {
  let nowMs = 0;
  const passwords = new Passwords({ nowMs: () => nowMs });
  const burst = Array.from({ length: 300 }, () => passwords.hash(PASSWORD, 4000).catch((error) => error.body.reason));
  expect(await Promise.race([burst[0], burst[299]])).toBe('overloaded');
  expect(await burst[0]).toMatch(/^\$argon2id\$v=19\$m=19456,t=2,p=1\$/);
  nowMs = 3500;
  expect(await burst[20]).toBe('overloaded');
});

describe.each(REDIS_KINDS)('on a %s', (redis) => {
  let rig, system, call, signUp, signIn, statusOf;
  beforeAll(async () => ({ system, call, signUp, signIn, statusOf } = rig = await startAmongNeighbours(redis)));
  afterEach(() => rig.reset());
  afterAll(() => rig.stop());
  const stampOf = async ({ token }) => (await system.bus.request('session:check', credentialOf(token))).stamp;
  const codeOf = async ({ token }) => (await call('POST', '/api/me/device-code', undefined, token)).code;
  const redeem = (code, more = {}, token?) => call('POST', '/api/sessions/device-code', { code, ...more }, token);

  test('an account signs in however its handle and password are typed, and no secret is stored', async () => {
    const made = await signUp('Мария', { password: 'cafe\u0301 au lait' });
    expect(made).toMatchObject({ status: 201, user: { name: 'Ann', handle: 'Мария', guest: false } });
    const again = await signIn('  мАРИЯ ', 'café au lait');
    expect(again).toMatchObject({ status: 201, user: made.user });
    expect(again.headers.get('set-cookie')).toContain(again.token);
    for (const secret of ['au lait', made.recoveryCode.slice(-5) + '"', '10.0.'])
      expect(await rig.stored(secret)).toEqual([]);
  });

  test('a guest becomes an account with the same id, token and socket', async () => {
    const guest = await system.enter('Guest');
    await guest.http('PATCH', '/api/me', { bio: 'Kept' });
    const made = await signUp('was-guest', {}, guest.token);
    expect(made).toMatchObject({ status: 201, token: guest.token, user: { id: guest.id, name: 'Ann', bio: 'Kept' } });
    expect(await stampOf(guest)).toMatchObject({ guest: false, profileVersion: 2, card: { name: 'Ann' } });
    expect((await signIn('was-guest')).user.id).toBe(guest.id);
    expect(guest.socket.connected).toBe(true);
  });

  test('what cannot be an account is refused, and a wrong password looks like an unknown handle', async () => {
    const { token } = await signUp('taken');
    const guest = await system.enter();
    const replies = await Promise.all([
      signUp(' TAKEN '),
      signUp(' \u200b'),
      signUp('x'.repeat(65)),
      signUp('short', { password: '😀'.repeat(7) }),
      signUp('long', { password: 'x'.repeat(257) }),
      signUp('invited', { invite: 'nonsense' }),
      signUp('second', {}, token),
      guest.http('POST', '/api/me/recovery-code', { password: PASSWORD }),
    ]);
    expect(reasons(replies).join()).toBe(
      'handle_taken,bad_handle,too_long,short_password,too_long,bad_invite,already_account,account_needed',
    );
    const [wrong, unknown] = [await signIn('taken', 'wrong'), await signIn('nobody')];
    expect([wrong.status, wrong.error]).toEqual([401, unknown.error]);
  });

  test('of rivals for a handle exactly one wins, also where their steps interleave', async () => {
    const replies = await Promise.all(['rival', 'RIVAL', ' Rival', 'rivaL'].map((handle) => signUp(handle)));
    expect(reasons(replies).sort()).toEqual([201, ...Array(3).fill('handle_taken')]);

    const accounts = new Accounts(system.store.client, new Handles(system.store.client));
    const fields = { isNewUser: true, handle: 'h', handleKey: 'h', name: 'Ann', password: 'p', recovery: 'r' };
    const outcomes = await Promise.allSettled(
      Array.from({ length: 12 }, (_, index) =>
        accounts.create({ user: `rival${index}`, tokenHash: 't' }, fields).then(() => `rival${index}`),
      ),
    );
    expect(outcomes.flatMap(({ value }) => value ?? [])).toEqual([(await accounts.byHandle('h')).user]);
  });

  test('a claim left by a crash holds nothing, and a guest who asks for two handles gets one', async () => {
    await new Handles(system.store.client).claim(handleKeyOf('left'), 'crashed');
    const { token } = await system.enter();
    const replies = await Promise.all([signUp('left', {}, token), signUp('right', {}, token)]);
    expect(reasons(replies).sort()).toEqual([201, 'already_account']);
    expect(reasons([await signUp('left'), await signUp('right')]).sort()).toEqual([201, 'handle_taken']);
  });

  test('guessing is throttled across instances, yet cannot keep the owner out', async () => {
    await signUp('target');
    const guess = async (count, address) =>
      reasons(await Promise.all(Array.from({ length: count }, () => signIn('Target', 'guess', address)))).sort();
    expect(await guess(11, '10.1.0.1')).toEqual([...Array(10).fill('bad_sign_in'), 'too_many_guesses']);
    expect(await signIn('target', PASSWORD, '10.1.0.1')).toMatchObject({
      status: 429,
      error: { retryAfterMs: expect.any(Number) },
    });
    await guess(10, '10.1.0.2');
    await guess(10, '10.1.0.3');
    expect(await guess(3, '10.1.0.4')).toEqual(['bad_sign_in', 'bad_sign_in', 'too_many_guesses']);
    for (let turn = 0; turn < 3; turn++) expect((await signIn('target', PASSWORD, '10.1.0.5')).status).toBe(201);
  });

  test('changing the password ends the other sessions, their device codes and a sign-in under way', async () => {
    const here = await signUp('changer');
    const there = await signIn('changer');
    const [socket, code] = [await rig.socketOf(there), await codeOf(there)];
    const oldHash = await system.store.client.hget(`user:{${here.user.id}}`, 'password');
    const change = (password) =>
      call('PUT', '/api/me/password', { password, newPassword: 'a new password' }, here.token);
    expect(reasons([await change('not the one'), await change(PASSWORD)])).toEqual(['wrong_password', 204]);
    await waitFor(() => !socket.socket.connected, 2000);
    expect([await statusOf(here), await statusOf(there), (await redeem(code)).status]).toEqual([200, 401, 404]);
    expect(reasons([await signIn('changer'), await signIn('changer', 'a new password')])).toEqual(['bad_sign_in', 201]);
    expect(
      await new Sessions(system.store.client, system.bus).open(here.user.id, ['password', oldHash]),
    ).toBeUndefined();
  });

  test('a recovery code can be replaced, works once, and ends every session', async () => {
    const made = await signUp('forgetful');
    const { recoveryCode } = await call('POST', '/api/me/recovery-code', { password: PASSWORD }, made.token);
    const recover = (code) =>
      call('POST', '/api/sessions/recovery', { handle: 'Forgetful', code, password: 'remembered' });
    expect(reasons([await recover(made.recoveryCode)])).toEqual(['bad_recovery']);
    const typed = ` ${recoveryCode.toLowerCase().replaceAll('-', ' ').replaceAll('0', 'o').replaceAll('1', 'l')}`;
    const replies = await Promise.all([recover(typed), recover(typed)]);
    expect(reasons(replies).sort()).toEqual([201, 'bad_recovery']);
    const winner = replies.find(({ token }) => token);
    expect([await statusOf(made), await statusOf(winner)]).toEqual([401, 200]);
    expect(reasons([await signIn('forgetful', 'remembered'), await recover(winner.recoveryCode)])).toEqual([201, 201]);
  });

  test('a device code carries a guest once, expires, and can replace the session that spends it', async () => {
    const [ann, other] = [await system.enter('Ann'), await system.enter('Other')];
    const code = await codeOf(ann);
    const [key] = await system.live.client.keys('device-code:*');
    expect(await system.live.client.ttl(key)).toBeGreaterThan(290);
    expect(reasons([await redeem('AAAAA-AAAAA', { replace: true }, other.token)])).toEqual(['bad_device_code']);
    expect(await statusOf(other)).toBe(200);
    const moved = await redeem(code.toLowerCase().replace('-', ' '), { replace: true }, other.token);
    expect(moved).toMatchObject({ status: 201, user: { id: ann.id, guest: true } });
    expect([await statusOf(other), await statusOf(ann), (await redeem(code)).status]).toEqual([401, 200, 404]);

    const guesses = Array.from({ length: 61 }, () =>
      call('POST', '/api/sessions/device-code', { code }, undefined, '10.2.0.1'),
    );
    expect(reasons(await Promise.all(guesses)).filter((reason) => reason === 'too_fast')).toHaveLength(1);
  });

  test("devices are listed, ended one by one or all at once, and are nobody else's to end", async () => {
    const laptop = await signUp('devices', { device: 'Firefox on Linux' });
    const [phone, tablet] = [
      await redeem(await codeOf(laptop), { device: 'Safari on iPhone' }),
      await signIn('devices'),
    ];
    const { devices } = await call('GET', '/api/sessions', undefined, phone.token);
    expect(devices.map(({ label, current }) => [label, current])).toEqual([
      ['Safari on iPhone', true],
      ['', false],
      ['Firefox on Linux', false],
    ]);
    const end = (token) => call('DELETE', `/api/sessions/${devices[2].id}`, undefined, token);
    expect(reasons([await end((await system.enter()).token), await end(phone.token)])).toEqual(['no_such_device', 204]);
    expect(await Promise.all([laptop, phone, tablet].map(statusOf))).toEqual([401, 200, 200]);
    await call('DELETE', '/api/me/sessions', undefined, phone.token);
    expect(await Promise.all([phone, tablet, await signIn('devices')].map(statusOf))).toEqual([401, 401, 200]);
  });

  test('one session too many ends the idlest', async () => {
    const first = await signUp('many');
    const key = `user:{${first.user.id}}:sessions`;
    for (let index = 1; index < SESSIONS_PER_USER; index++)
      await system.store.client.hset(key, `old${index}`, Date.now() - index * 60_000);
    await signIn('many');
    const left = await system.store.client.hkeys(key);
    expect([left.length, left.includes(`old${SESSIONS_PER_USER - 1}`), await statusOf(first)]).toEqual([
      SESSIONS_PER_USER,
      false,
      200,
    ]);
  });

  test('a profile is tidied, and others get only its public fields, unless there is a block', async () => {
    const [{ token, user }, bo] = [await signUp('secret-handle'), await system.enter()];
    const changes = {
      name: ' A/ "😀" ',
      work: 'a\nb',
      bio: ' x\r\n\n\n\ny\u0000z ',
      interests: ['Go', ' go', '', '茶'],
      guest: true,
    };
    await call('PATCH', '/api/me', changes, token);
    const { profile } = await bo.must('profile:get', { id: user.id });
    expect(profile).toEqual({ id: user.id, name: 'A/ "😀"', work: 'a b', bio: 'x\n\ny z', interests: ['Go', '茶'] });
    for (const tooMuch of [{ bio: 'x'.repeat(301) }, { interests: [...'abcdefghijk'] }]) {
      expect((await call('PATCH', '/api/me', tooMuch, token)).status).toBe(413);
    }
    const missing = await bo.call('profile:get', { id: 'nobody' });
    rig.answers['chat:relation'] = () => Promise.reject(chatRefusals.no_such_person());
    expect(await bo.call('profile:get', { id: user.id })).toEqual(missing);
    expect([missing.error.code, (await bo.call('profile:get', { id: bo.id })).ok]).toEqual(['not_found', true]);
  });

  test("a change of card raises its version and reaches the user's devices, and a bad photo changes nothing", async () => {
    const ann = await system.enter('Ann');
    await ann.http('PATCH', '/api/me', { name: 'Ann', bio: 'Not on the card' });
    await ann.http('PATCH', '/api/me', { photo: 'one' });
    expect(await stampOf(ann)).toMatchObject({ profileVersion: 2, card: { name: 'Ann', avatar: '/avatars/one.webp' } });
    await waitFor(() => ann.received('resync').length >= 2);
    rig.answers['media:avatar'] = () => Promise.reject(mediaRefusals.no_such_image());
    expect((await ann.http('PATCH', '/api/me', { name: 'Lost', photo: 'two' })).status).toBe(404);
    await ann.http('PATCH', '/api/me', { photo: null });
    expect((await stampOf(ann)).card).toEqual({ name: 'Ann' });
    expect(rig.heard.filter(({ name }) => name === 'media:keepAvatar').map(({ url }) => url)).toEqual([
      '/avatars/one.webp',
      undefined,
    ]);
  });

  test('a simulated person says so', async () => {
    const { stamp } = await system.bus.request('guest:simulate', { number: 1, name: 'Sim' });
    const { profile } = await (await system.enter()).must('profile:get', { id: stamp.user });
    expect(profile).toMatchObject({ simulated: true, bio: expect.stringContaining('not a real person') });
  });
});
