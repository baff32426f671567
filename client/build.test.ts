import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gzipSync } from 'node:zlib';

test('the first screen needs at most 200 kB gzipped, and none of the protocol’s schemas', () => {
  const outDir = fs.mkdtempSync(path.join(os.tmpdir(), 'proximity-client-'));
  try {
    const script = "import { buildClient } from './build.ts'; await buildClient(process.argv[1]);";
    execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, outDir], {
      cwd: import.meta.dirname,
    });
    const read = (file) => fs.readFileSync(path.join(outDir, file), 'utf8');
    const files = ['index.html', ...read('index.html').match(/\/assets\/[\w.-]+/g)].map(read);
    expect(files.reduce((bytes, text) => bytes + gzipSync(text).length, 0)).toBeLessThan(200_000);
    expect(files.some((text) => text.includes('ZodError'))).toBe(false);
  } finally {
    fs.rmSync(outDir, { recursive: true });
  }
});
