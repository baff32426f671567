import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { ManagedProcess, type ProcessSpec } from './managed-process.ts';
import type { RunFolder } from './run-folder.ts';
import watchdogScript from './watchdog.sh';

/** Keeps a set of processes running, and sees that none outlives the launcher. */
export class Supervisor {
  /** Rejects, with the cause, if a process fails by itself before the system is ready. */
  readonly failedStart: Promise<never>;
  readonly #processes: ManagedProcess[] = [];
  readonly #logDir: string;
  readonly #listFile: string;
  readonly #watchdogInput: NodeJS.WritableStream;
  readonly #watchdogEnded: Promise<unknown>;
  #failStart: ((error: Error) => void) | undefined;

  constructor(dataDir: string, run: RunFolder) {
    this.#logDir = path.join(dataDir, 'logs');
    this.#listFile = run.paths.processes;
    this.failedStart = new Promise((_, reject) => (this.#failStart = reject));
    // The script travels in the environment to keep it out of process listings.
    const watchdog = spawn('/bin/sh', ['-c', 'eval "$SCRIPT"', 'proximity-watchdog'], {
      env: { PATH: '/usr/bin:/bin', SCRIPT: watchdogScript, RUN_DIR: run.paths.root },
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    });
    this.#watchdogInput = watchdog.stdin.on('error', () => watchdog.stdin.destroy());
    this.#watchdogEnded = new Promise((resolve) => watchdog.on('close', resolve));
  }

  add(spec: ProcessSpec): void {
    const child = new ManagedProcess(spec, this.#logDir, {
      changed: () => this.#publishList(),
      died: (dead, how, wasKilled) => this.#reportDeath(dead, how, wasKilled),
    });
    this.#processes.push(child);
    child.start();
  }

  /** From now on every process that dies is restarted. */
  markReady(): void {
    this.#failStart = undefined;
  }

  async stop(): Promise<void> {
    const tiers = [...new Set(this.#processes.map(({ spec }) => spec.stopTier))].sort((a, b) => a - b);
    for (const tier of tiers) {
      await Promise.all(this.#processes.filter(({ spec }) => spec.stopTier === tier).map((child) => child.stop()));
    }
    this.#watchdogInput.end();
    await this.#watchdogEnded;
  }

  #reportDeath(dead: ManagedProcess, how: string, wasKilled: boolean): void {
    const { role } = dead.spec;
    if (this.#failStart && !wasKilled) {
      this.#failStart(new Error(`${role} ${how} while starting. From ${dead.logFile}:\n\n${dead.logTail()}`));
    } else {
      console.error(`${role} ${how}, and will be restarted. Its log is ${dead.logFile}`);
    }
  }

  #publishList(): void {
    const running = this.#processes.filter(({ pid }) => pid).map(({ spec, pid }) => ({ role: spec.role, pid }));
    this.#watchdogInput.write(`${running.map(({ pid }) => pid).join(' ')}\n`);
    try {
      fs.writeFileSync(`${this.#listFile}.new`, JSON.stringify(running));
      fs.renameSync(`${this.#listFile}.new`, this.#listFile);
    } catch (error) {
      // A full disk is no reason to stop supervising.
      console.error(`Could not write the list of processes: ${(error as Error).message}`);
    }
  }
}
