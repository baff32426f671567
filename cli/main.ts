import { Command } from 'commander';
import { description, version } from '../package.json';
import { loadtest } from './loadtest.ts';
import type { Build } from './stack/plan.ts';
import { up } from './up.ts';

/** The `proximity` command. It rejects with an error whose message is written for the operator. */
export async function main(build: Build, buildLoadtest: () => Promise<string>): Promise<void> {
  const program = new Command('proximity').description(description).version(version).showHelpAfterError();
  program
    .command('up')
    .description('run the whole system in the foreground')
    .option('--demo', 'add a simulated crowd around each user', false)
    .addHelpText(
      'after',
      `
Settings, from the environment:
  PROXIMITY_PORT       the port to serve on (8080)
  PROXIMITY_HOST       the IP address to serve on (localhost)
  PROXIMITY_DATA_DIR   where everything is stored (./data)
  PROXIMITY_INSTANCES  instances of each role: "2", or "gateway=2,location=2"`,
    )
    .action((options: { demo: boolean }) => up(build, options));
  program
    .command('loadtest')
    .description('measure the system under load; see "proximity loadtest --help"')
    .argument('[arguments...]')
    .helpOption(false)
    .allowUnknownOption()
    .action(async (args: string[]) => loadtest(build, await buildLoadtest(), args));
  await program.parseAsync();
}
