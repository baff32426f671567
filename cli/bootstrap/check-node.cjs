// Keep this file to ES5, so that an old Node can parse it.
var neededText = require('../../package.json').engines.node.replace('>=', '');
var needed = neededText.split('.').map(Number);
var found = process.versions.node.split('.').map(Number);

if (found[0] < needed[0] || (found[0] === needed[0] && found[1] < needed[1])) {
  console.error('Proximity needs Node ' + neededText + ' or newer, and this is Node ' + process.versions.node + '.');
  console.error('Get a current one from https://nodejs.org, then run the command again.');
  process.exit(1);
}
