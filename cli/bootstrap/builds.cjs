// Each build is a folder in dist/, named after its inputs. It appears by one rename and never changes, and it is
// removed only when no living process holds a lease on it. So builds and running copies never disturb each other.
const { createHash } = require('node:crypto');
const fs = require('node:fs');
const path = require('node:path');
const { runStep } = require('./step.cjs');

const ROOT = path.join(__dirname, '../..');
const DIST = path.join(ROOT, 'dist');
const SHARED_INPUTS = ['package.json', 'package-lock.json', 'tsconfig.json', 'protocol'];
const INPUTS = {
  server: [...SHARED_INPUTS, 'cli', 'nginx', 'runtime', 'gateway', 'event-switch', 'services'],
  client: [...SHARED_INPUTS, 'cli/build', 'client'],
  loadtest: [...SHARED_INPUTS, 'cli/build', 'runtime', 'loadtest'],
};

function describe(input) {
  const stats = fs.statSync(path.join(ROOT, input), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return [`${input} ${stats?.size} ${stats?.mtimeMs}`];
  return fs
    .readdirSync(path.join(ROOT, input))
    .filter((name) => !['testing', 'node_modules'].includes(name) && !name.endsWith('.test.ts'))
    .flatMap((name) => describe(path.join(input, name)));
}

function isAlive(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return error.code === 'EPERM';
  }
}

function removeUnused() {
  // The name of a lease holds its owner's pid, so what one process is removing is left alone by the others.
  const entries = fs.readdirSync(DIST);
  const held = entries.filter((entry) => entry.endsWith('.lease') && isAlive(Number(entry.split('.')[1])));
  for (const entry of entries) {
    if (held.some((lease) => lease === entry || lease.startsWith(`${entry}.`))) continue;
    // Moved aside first, so that a half-removed build can never pass for a whole one.
    const aside = path.join(DIST, `removed.${process.pid}.lease`);
    try {
      fs.renameSync(path.join(DIST, entry), aside);
    } catch (error) {
      if (error.code !== 'ENOENT') throw error;
    }
    fs.rmSync(aside, { recursive: true, force: true });
  }
}

/** Holds on to the folder of a part's current build, made or not. */
function lease(part) {
  const fingerprint = createHash('sha256').update(INPUTS[part].flatMap(describe).join('\n')).digest('hex');
  const folder = path.join(DIST, `${part}-${fingerprint.slice(0, 12)}`);
  const draft = `${folder}.${process.pid}`;
  fs.writeFileSync(`${draft}.lease`, '');
  return { folder, draft };
}

async function ensurePart(part) {
  const { folder, draft } = lease(part);
  if (fs.existsSync(folder)) return folder;

  console.error(`Building the ${part}…`);
  const built = await runStep(process.execPath, ['--import', 'tsx', 'cli/build/main.ts', part, draft], { cwd: ROOT });
  if (!built) throw new Error(`The ${part} did not build; see above.`);
  try {
    fs.renameSync(draft, folder);
  } catch (error) {
    if (!fs.existsSync(folder)) throw error;
    // Another process built the same inputs first.
    fs.rmSync(draft, { recursive: true });
  }
  return folder;
}

/** Gives the folders of a current build, which stay in place for as long as this process lives. */
exports.ensureBuild = async function ensureBuild() {
  fs.mkdirSync(DIST, { recursive: true });
  const parts = [ensurePart('server'), ensurePart('client')];
  await Promise.allSettled(parts);
  lease('loadtest');
  removeUnused();
  const [serverDir, clientDir] = await Promise.all(parts);
  return { serverDir, clientDir };
};

exports.ensureLoadtestBuild = () => ensurePart('loadtest');
