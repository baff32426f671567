// Keep this file to ES5, so that an old Node reaches the version check.
require('../../cli/bootstrap/check-node.cjs');
require('../../cli/bootstrap/run.cjs').runJest();
