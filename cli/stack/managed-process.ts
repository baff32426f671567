import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const FIRST_RESTART_MS = 100;
const MAX_RESTART_MS = 10_000;
/** A process that lived this long was healthy, so its next restart is quick again. */
const HEALTHY_AFTER_MS = 5_000;
const STOP_TIMEOUT_MS = 7_000;
const LOG_TAIL_BYTES = 3_000;

export interface ProcessSpec {
  /** Also the name of its log, which all instances of the role share. */
  role: string;
  command: string;
  args: string[];
  cwd?: string;
  env: NodeJS.ProcessEnv;
  /** A socket file that a killed process leaves behind, and that would stop its successor. */
  staleSocket?: string;
  /** Node roles get an IPC channel, and exit when it closes. */
  ipc: boolean;
  /** Lower tiers stop first. */
  stopTier: number;
}

export interface ProcessListener {
  /** The process started or ended. */
  changed(): void;
  /** It ended unasked, and will be restarted. */
  died(process: ManagedProcess, how: string, wasKilled: boolean): void;
}

export function signalGroup(leaderPid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(-leaderPid, signal);
  } catch (error) {
    // Nobody is left in the group. macOS says EPERM when only zombies are.
    if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

/** One child, kept running. It leads its own process group, so that Ctrl-C reaches only the launcher. */
export class ManagedProcess {
  readonly spec: ProcessSpec;
  readonly logFile: string;
  readonly #listener: ProcessListener;
  #child: ChildProcess | undefined;
  #ended: Promise<void> = Promise.resolve();
  #logStart = 0;
  #restartMs = FIRST_RESTART_MS;
  #restartTimer: NodeJS.Timeout | undefined;
  #isStopping = false;

  constructor(spec: ProcessSpec, logDir: string, listener: ProcessListener) {
    this.spec = spec;
    this.logFile = path.join(logDir, `${spec.role}.log`);
    this.#listener = listener;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  start(): void {
    this.#ended = this.#runOnce();
  }

  /** The end of what the role has logged since this process last started. */
  logTail(): string {
    if (!fs.existsSync(this.logFile)) return '';
    const log = fs.openSync(this.logFile, 'r');
    const tail = Buffer.alloc(LOG_TAIL_BYTES);
    const from = Math.max(this.#logStart, fs.fstatSync(log).size - LOG_TAIL_BYTES);
    const length = fs.readSync(log, tail, 0, LOG_TAIL_BYTES, from);
    fs.closeSync(log);
    return tail.toString('utf8', 0, length).trim();
  }

  async stop(): Promise<void> {
    this.#isStopping = true;
    clearTimeout(this.#restartTimer);
    const { pid } = this;
    if (!pid) return;
    this.#child?.kill('SIGTERM');
    // A paused process would never see the request.
    signalGroup(pid, 'SIGCONT');
    const timer = setTimeout(() => signalGroup(pid, 'SIGKILL'), STOP_TIMEOUT_MS);
    await this.#ended;
    clearTimeout(timer);
  }

  async #runOnce(): Promise<void> {
    const startedAt = Date.now();
    const { how, wasKilled } = await new Promise<{ how: string; wasKilled: boolean }>((resolve, reject) => {
      this.#child = this.#spawn()
        .on('error', reject)
        .on('exit', (code, signal) => {
          resolve({ how: signal ? `was ended by ${signal}` : `exited with code ${code}`, wasKilled: Boolean(signal) });
        });
      this.#listener.changed();
    }).catch((error: Error) => ({ how: `could not be started (${error.message})`, wasKilled: false }));

    // Workers that outlive their master would keep its port or its channels.
    if (this.pid) signalGroup(this.pid, 'SIGKILL');
    this.#child = undefined;
    this.#listener.changed();
    if (this.#isStopping) return;

    if (Date.now() - startedAt > HEALTHY_AFTER_MS) this.#restartMs = FIRST_RESTART_MS;
    this.#restartTimer = setTimeout(() => this.start(), this.#restartMs);
    this.#restartMs = Math.min(this.#restartMs * 2, MAX_RESTART_MS);
    this.#listener.died(this, how, wasKilled);
  }

  #spawn(): ChildProcess {
    const { command, args, cwd, env, ipc, staleSocket } = this.spec;
    if (staleSocket) fs.rmSync(staleSocket, { force: true });
    const log = fs.openSync(this.logFile, 'a', 0o600);
    try {
      this.#logStart = fs.fstatSync(log).size;
      return spawn(command, args, { cwd, env, detached: true, stdio: ['ignore', log, log, ipc ? 'ipc' : 'ignore'] });
    } finally {
      fs.closeSync(log);
    }
  }
}
