import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ROOT } from '../e2e/testing/launcher.ts';
import { SCENARIOS } from './scenarios/index.ts';

const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'proximity-test-'));
afterAll(() => fs.rmSync(folder, { recursive: true }));

async function loadtest(scenario, flags, onProgress = () => {}) {
  const [{ variant }] = scenario.series({ peers: false });
  const out = path.join(folder, scenario.name);
  const args = [scenario.name, '--variants', variant, '--concurrency', '4', '--seconds', '1', '--json', '--out', out];
  const child = spawn(process.execPath, ['cli/proximity.cjs', 'loadtest', ...args, ...flags], { cwd: ROOT });
  let [stdout, stderr] = ['', ''];
  child.stdout.on('data', (text) => (stdout += text));
  child.stderr.on('data', (text) => onProgress((stderr += text), child));
  const [code] = await once(child, 'close');
  if (!stdout) throw new Error(stderr);
  return { code, ...JSON.parse(stdout), report: fs.readFileSync(path.join(out, 'report.html'), 'utf8') };
}

// `servers` measures other people's programs, and installs them.
const OURS = SCENARIOS.filter(({ name }) => name !== 'servers');

test.each(OURS)(
  '$name does work, and none of it fails',
  async (scenario) => {
    const { code, results, detail, report } = await loadtest(scenario, ['--repeats', '1']);
    expect(detail.errors).toEqual([]);
    expect(detail.runs.map(({ failures, lost }) => ({ failures, lost }))).toEqual([{ failures: {}, lost: 0 }]);
    expect(detail.runs[0].requests).toBeGreaterThan(0);
    expect(detail.runs[0].resources.memoryBytes).toBeGreaterThan(0);
    expect(results).toEqual([{ name: 'proximity', requestsPerSecond: expect.any(Number), p99Ms: expect.any(Number) }]);
    expect(report).toContain('<svg');
    expect(code).toBe(0);
  },
  120_000,
);

test('Ctrl-C keeps the finished runs', async () => {
  const scenario = OURS.find(({ name }) => name === 'switch');
  const { code, detail, report } = await loadtest(scenario, ['--repeats', '100'], (progress, child) => {
    if (progress.includes('run 1 of 100') && !child.killed) child.kill('SIGINT');
  });
  expect(code).toBe(130);
  expect(detail).toMatchObject({ interrupted: true, errors: [] });
  expect(detail.runs.length).toBeGreaterThan(0);
  expect(report).toContain('interrupted');
});
