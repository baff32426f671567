const { spawn } = require('node:child_process');
const { once } = require('node:events');
const { constants } = require('node:os');

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/** Runs a set-up command in view of the user, and tells whether it succeeded. A signal ends it, then this process. */
exports.runStep = async function runStep(command, args, options) {
  const child = spawn(command, args, { stdio: ['inherit', 2, 2], ...options });
  let interruption;
  const interrupt = (signal) => {
    interruption = signal;
    child.kill('SIGTERM');
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  try {
    const [code] = await once(child, 'exit');
    if (interruption) process.exit(128 + constants.signals[interruption]);
    return code === 0;
  } finally {
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
};
