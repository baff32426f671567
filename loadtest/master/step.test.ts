import { measureStep } from './step.ts';

const options = { concurrency: 2, seconds: 600, signal: new AbortController().signal, progress() {} };

test('measures CPU from begin to end, and memory at 70% of the requests', async () => {
  let [atSeconds, cpuSeconds, memoryBytes] = [0, 0, 1];
  let snapshotTaken;
  const probe = async (withMemory) => {
    if (withMemory) snapshotTaken();
    const tested = [{ pid: 1, name: 'a', cpuSeconds, memoryBytes }];
    return { atSeconds, system: { cores: 2, cpuSeconds, memoryBytes }, tested, generators: [] };
  };
  const run = async ({ meter, begin, end }) => {
    [atSeconds, cpuSeconds] = [10, 9];
    meter.record(1, 50);
    await begin();
    [atSeconds, memoryBytes] = [11, 700];
    meter.record(1, 7);
    await new Promise((resolve) => (snapshotTaken = resolve));
    [atSeconds, cpuSeconds, memoryBytes] = [12, 10, 2];
    await end();
    [atSeconds, cpuSeconds] = [20, 18];
  };
  expect(await measureStep(run, { ...options, requestsPerConnection: 5, probe })).toMatchObject({
    requests: 7,
    resources: { cpuPercent: 50, memoryBytes: 700, byName: [{ name: 'a', cpuPercent: 50, memoryBytes: 700 }] },
  });
});

test('says when the generator was the limit', async () => {
  const run = async ({ begin }) => {
    await begin();
    for (const until = performance.now() + 20; performance.now() < until;);
  };
  expect((await measureStep(run, options)).generatorLimit).toMatch('busy');
});
