import type { AddressInfo } from 'node:net';
import { Command, InvalidArgumentError, Option } from 'commander';
import type { Host } from './master/workspace.ts';
import { startAgent } from './profiler/agent.ts';
import { type Flags, run } from './run.ts';
import { SCENARIOS } from './scenarios/index.ts';

const PROFILER_PORT = 8099;

function parsePort(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535) throw new InvalidArgumentError('It must be a port number.');
  return Number(text);
}

/** `proximity loadtest`. It rejects with an error whose message is written for the operator. */
export async function main(args: string[], host: Host): Promise<void> {
  const program = new Command('proximity loadtest')
    .usage('<scenario> [options]')
    .description('Measure Proximity under load. "<scenario> --help" lists the options.')
    .showHelpAfterError('Add --help for the scenarios and options.');

  for (const scenario of SCENARIOS) {
    program
      .command(scenario.name)
      .description(scenario.summary)
      .option('--config <file>', 'a YAML or JSON file of settings; flags win over it')
      .option('--concurrency <steps>', `${scenario.unit}: "10,100,1000", or from:to:step`)
      .option('--repeats <count>', 'runs of each step')
      .option('--seconds <seconds>', 'the length of each run')
      .option('--requests-per-connection <count>', 'end a run sooner, after this many')
      .option('--variants <names...>', 'only variants whose names contain one of these')
      .option('--systems <names...>', 'only these systems')
      .option('--peers', 'measure other systems too, installing them if need be')
      .option('--url <url>', 'load your own deployment, in place of a new stack')
      .addOption(new Option('--token <token>', "that deployment's load-test token").env('PROXIMITY_LOADTEST_TOKEN'))
      .option('--profiler <url>', "the profiler on that deployment's machine")
      .addOption(new Option('--profiler-token <token>', "that profiler's token").env('PROXIMITY_PROFILER_TOKEN'))
      .option('--out <folder>', 'where to write the reports (loadtest-results/<scenario>-<time>)')
      .option('--svg', 'also write each plot as an SVG file')
      .option('--json', 'print the results as one JSON object')
      .option('--list', 'show what would run, and stop')
      .action(async (flags: Flags) => {
        process.title = 'proximity:loadtest';
        // An interrupted step may have left sockets or timers that would keep the process alive.
        process.exit(await run(host, scenario, flags, args));
      });
  }

  program
    .command('profiler')
    .description("Report this machine's CPU and memory over HTTP, for a test run from another.")
    .option('--port <port>', 'the port to listen on', parsePort, PROFILER_PORT)
    .option('--host <address>', 'the address to listen on (127.0.0.1, or 0.0.0.0 with a token)')
    .addOption(new Option('--token <token>', 'the secret that callers must give').env('PROXIMITY_PROFILER_TOKEN'))
    .action(async (options: Parameters<typeof startAgent>[0]) => {
      process.title = 'proximity:profiler';
      const { address, family, port } = (await startAgent(options)).address() as AddressInfo;
      const name = family === 'IPv6' ? `[${address}]` : address;
      console.error(`The profiler is at http://${name}:${port}/snapshot. Ctrl-C stops it.`);
    });

  await program.parseAsync(args, { from: 'user' });
}
