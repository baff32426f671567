import { mkdir } from 'node:fs/promises';
import { precompress } from './precompress.ts';
import { buildLoadtest, buildServer } from './server.ts';

const [part, outDir] = process.argv.slice(2) as ['server' | 'client' | 'loadtest', string];
await mkdir(outDir, { recursive: true });

if (part === 'server') {
  await buildServer(outDir);
} else if (part === 'loadtest') {
  await buildLoadtest(outDir);
} else {
  const { buildClient } = await import('../../client/build.ts');
  await buildClient(outDir);
  await precompress(outDir);
}
