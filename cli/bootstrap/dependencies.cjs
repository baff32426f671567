const fs = require('node:fs');
const path = require('node:path');
const { runStep } = require('./step.cjs');

const ROOT = path.join(__dirname, '../..');

function packagesIn(lockFile) {
  const file = path.join(ROOT, lockFile);
  return fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, 'utf8')).packages : {};
}

/** npm writes its own record into node_modules last, so an install that was cut short does not count. */
function matchesLockFile() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([folder, { version, optional }]) => !folder || optional || installed[folder]?.version === version,
  );
}

exports.ensureDependencies = async function ensureDependencies() {
  if (matchesLockFile()) return;
  console.error('Installing npm packages…');
  // Not `npm ci`, which would empty node_modules under a running copy. The build needs the dev packages.
  const args = ['install', '--no-save', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error'];
  if (!(await runStep('npm', args, { cwd: ROOT }))) throw new Error('npm could not install the packages; see above.');
};
