#!/usr/bin/env node
// Keep this file to ES5, so that an old Node reaches the version check.
require('./bootstrap/check-node.cjs');
require('./bootstrap/run.cjs').runProximity();
