import { createInterface } from 'node:readline/promises';
import { runStep } from '../bootstrap/step.cjs';
import aptInstall from './apt-install.sh';
import { findProgram, type PackageManager, type Program } from './programs.ts';

export interface Host {
  manager: PackageManager | undefined;
  isRoot: boolean;
  hasTerminal: boolean;
}

const INSTALL_COMMANDS: Record<PackageManager, string[]> = {
  apt: ['apt-get update', 'apt-get install -y'],
  brew: ['brew install'],
  dnf: ['dnf install -y'],
  pacman: ['pacman -S'],
  apk: ['apk add'],
};

function thisHost(): Host {
  const managers = Object.keys(INSTALL_COMMANDS) as PackageManager[];
  return {
    // macOS can have an `apt` that is a Java tool.
    manager: managers.find((manager) => findProgram([manager === 'apt' ? 'apt-get' : manager])),
    isRoot: process.getuid?.() === 0,
    hasTerminal: Boolean(process.stdin.isTTY && process.stderr.isTTY),
  };
}

/** The command that installs the packages, where this user can run one. sudo needs a terminal; brew refuses root. */
function installer(packages: string[], { manager, isRoot, hasTerminal }: Host): [string, string[]] | undefined {
  if (manager === 'brew' && !isRoot) return [findProgram(['brew']) ?? 'brew', ['install', ...packages]];
  if (manager !== 'apt') return undefined;
  const script = ['-c', aptInstall, 'apt-install', ...packages];
  if (isRoot) return ['/bin/sh', script];
  return hasTerminal && findProgram(['sudo']) ? ['sudo', ['/bin/sh', ...script]] : undefined;
}

function advice(packages: string[], { manager, isRoot }: Host): string {
  if (!manager) return "Install what is missing with your system's package manager, then start again.";
  const prefix = isRoot || manager === 'brew' ? '' : 'sudo ';
  const line = INSTALL_COMMANDS[manager].map((command) => prefix + command).join(' && ');
  return `Run this, then start again:\n\n  ${line} ${packages.join(' ')}\n\nProximity needs no system service running.`;
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    const declined = new Promise<string>((resolve) => terminal.once('close', () => resolve('no')));
    return /^(?:y|yes)?$/i.test((await Promise.race([terminal.question(`${question} [Y/n] `), declined])).trim());
  } finally {
    terminal.close();
  }
}

/** Gives each program's path, after installing those that are missing. Otherwise the error has the line to run. */
export async function ensurePrograms<Key extends string>(
  programs: Record<Key, Program>,
  host: Host = thisHost(),
): Promise<Record<Key, string>> {
  const entries = Object.entries<Program>(programs);
  const findMissing = (): Program[] => entries.map(([, program]) => program).filter((p) => !findProgram(p.candidates));
  const missing = findMissing();

  if (missing.length > 0) {
    const names = new Intl.ListFormat('en').format(missing.map(({ name }) => name));
    const packages = missing.map((program) => program.packages[host.manager ?? 'apt'] ?? program.packages.apt);
    const command = installer(packages, host);
    const tool = command?.[0] === 'sudo' ? 'sudo and apt' : host.manager;
    if (command && (!host.hasTerminal || (await confirm(`Proximity needs ${names}. Install with ${tool}?`)))) {
      console.error(`Installing ${names} with ${host.manager}…`);
      await runStep(...command);
    }
    if (findMissing().length > 0) throw new Error(`Proximity could not find ${names}. ${advice(packages, host)}`);
  }
  const paths = entries.map(([key, { candidates }]) => [key, findProgram(candidates)]);
  return Object.fromEntries(paths) as Record<Key, string>;
}
