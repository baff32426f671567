import { ensurePrograms } from './ensure.ts';
import { NGINX, REDIS } from './programs.ts';

const absent = { ...REDIS, candidates: ['proximity-has-no-such-program'] };
const user = { isRoot: false, hasTerminal: false };

test.each([
  [{ ...user, manager: 'apt' }, '  sudo apt-get update && sudo apt-get install -y redis-server\n'],
  [{ ...user, manager: 'dnf' }, '  sudo dnf install -y valkey\n'],
  [{ ...user, manager: 'brew', isRoot: true }, '  brew install redis\n'],
  [{ ...user, manager: undefined }, "your system's package manager"],
])('on %j, a missing program is named with the line to run', async (host, line) => {
  const attempt = ensurePrograms({ nginx: NGINX, absent }, host);
  await expect(attempt).rejects.toThrow('could not find Redis.');
  await expect(attempt).rejects.toThrow(line);
});

test('programs are found without the help of PATH', async () => {
  const restore = jest.replaceProperty(process, 'env', { PATH: '/nowhere' });
  const paths = await ensurePrograms({ nginx: NGINX }, { ...user, manager: undefined }).finally(restore.restore);
  expect(paths.nginx).toMatch(/^\/.*bin\/nginx$/);
});
