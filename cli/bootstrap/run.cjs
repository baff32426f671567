const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { ensureBuild, ensureLoadtestBuild } = require('./builds.cjs');
const { ensureDependencies } = require('./dependencies.cjs');

function afterInstall(work) {
  return () =>
    ensureDependencies()
      .then(work)
      .catch((error) => {
        console.error(error.message);
        process.exit(1);
      });
}

exports.runProximity = afterInstall(async () => {
  const build = await ensureBuild();
  const { main } = await import(pathToFileURL(path.join(build.serverDir, 'cli.js')).href);
  await main(build, ensureLoadtestBuild);
});

exports.runJest = afterInstall(() => {
  process.env.NODE_ENV = 'test';
  return require('jest').run(process.argv.slice(2));
});
