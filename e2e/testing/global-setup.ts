import { ensureBuild } from '../../cli/bootstrap/builds.cjs';
import { ensurePrograms } from '../../cli/programs/ensure.ts';
import { NGINX, REDIS } from '../../cli/programs/programs.ts';

const chromium = {
  name: 'Chromium',
  candidates: [
    'chromium',
    'chromium-browser',
    'google-chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  ],
  packages: { apt: 'chromium', brew: 'google-chrome' },
};

const emojiFont = {
  name: 'an emoji font',
  candidates: [
    '/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf',
    '/usr/share/fonts/noto/NotoColorEmoji.ttf',
    '/usr/share/fonts/google-noto-color-emoji-fonts/Noto-COLRv1.ttf',
    '/System/Library/Fonts/Apple Color Emoji.ttc',
  ],
  packages: { apt: 'fonts-noto-color-emoji', brew: 'font-noto-color-emoji' },
};

const ps = { name: 'ps', candidates: ['ps'], packages: { apt: 'procps' } };

export default async function setUp() {
  const paths = await ensurePrograms({ nginx: NGINX, redis: REDIS, chromium, emojiFont, ps });
  process.env.PROXIMITY_TEST_REDIS_SERVER = paths.redis;
  process.env.PROXIMITY_TEST_CHROMIUM = paths.chromium;
  // Unit tests are still worth running on a tree that does not build. Tests of the stack fail by themselves.
  await ensureBuild().catch((error) => console.error(`${error.message} Tests that start the stack will fail.`));
}
