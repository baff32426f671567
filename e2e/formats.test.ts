import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { startStack } from './testing/index.ts';
import { connect, http } from './testing/person.ts';

// Each folder in formats/ is a data folder as a release wrote it, less its secrets and logs. They are never edited.
test('a data folder of format 1 opens whole', async () => {
  const dataDir = fs.mkdtempSync(path.join(os.tmpdir(), 'proximity-format-'));
  fs.cpSync(path.join(__dirname, 'formats/1'), dataDir, { recursive: true });
  const stack = await startStack({ dataDir, instances: 1 });
  const signIn = async (handle) => {
    const { token, user } = await http(stack.url, 'POST', '/api/sessions', {
      body: { handle, password: 'format one' },
    });
    return { user, ...(await connect(stack.url, token, user.id)) };
  };
  const download = async (route, token) => {
    const response = await fetch(stack.url + route, { headers: { authorization: `Bearer ${token}` } });
    return [response.status, response.headers.get('content-type')];
  };

  try {
    const [first, second] = [await signIn('first'), await signIn('second')];
    expect(first.user).toMatchObject({
      name: 'First',
      work: 'Testing',
      bio: 'Zwei\nZeilen',
      interests: ['maps', '地図'],
    });
    const { messages } = await second.must('chat:history', { with: first.id });
    expect(messages).toMatchObject([
      { seq: 1, from: second.id, text: 'Hello 👋' },
      { seq: 2, from: first.id, text: 'A photo', replyTo: 1, media: { width: 24, height: 16 } },
      { seq: 3, text: '', deleted: true },
      { seq: 4, text: 'Unread' },
    ]);
    for (const route of [first.user.avatar, messages[1].media.url, messages[1].media.thumbnailUrl]) {
      expect(await download(route, second.token)).toEqual([200, 'image/webp']);
    }

    expect(await first.must('chat:inbox')).toMatchObject({
      conversations: [{ with: second.id, status: 'accepted', unread: 2, muted: true }],
      requests: 1,
      paused: true,
    });
    expect((await first.must('user:blocked')).people).toMatchObject([{ name: 'Blocked' }]);
    expect((await first.must('location:set', { cell: 'ezjmgt', auto: true })).hidden).toBe(true);
    expect((await second.must('chat:send', { to: first.id, clientId: '1', text: 'Again' })).message).toEqual(
      messages[0],
    );
    for (const person of [first, second]) person.close();
  } finally {
    await stack.stop();
    fs.rmSync(dataDir, { recursive: true });
  }
});
