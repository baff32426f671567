// What a scenario gives the master, and what the master lends it. The master opens one series at a time, runs one
// step for each concurrency and repeat, and closes the series.
import type { ChildProcess } from 'node:child_process';

export interface Plan {
  concurrency: number[];
  repeats: number;
  /** How long a step measures. */
  seconds: number;
  /** Where set, each connection stops after this many requests, and `seconds` is only the upper bound. */
  requestsPerConnection?: number;
}

/** An operator's own deployment, from `--url` and `--token`. */
export interface Deployment {
  url: string;
  token: string;
}

export interface Scenario {
  name: string;
  /** One line, for the help and the report. */
  summary: string;
  /** What concurrency counts, in the plural: "users", "requests in flight". */
  unit: string;
  plan: Plan;
  /** Lengthens a step whose set-up cannot be kept out of the measured window. */
  extraSeconds?(concurrency: number): number;
  /** Whether it can be aimed at a `Deployment`. */
  supportsDeployment?: boolean;
  /** What one series starts is kept for the next, and is stopped when the last has run. */
  sharesContext?: boolean;
  /** The step that stands for each series name in the JSON's `results`. By default, its first variant's highest. */
  headline?: { variant: string; concurrency: number };
  /** In the order to run. The smoke test runs the first one without peers, at a concurrency of 4 for one second. */
  series(options: { peers: boolean; deployment?: Deployment }): Series[];
}

export interface Series {
  /** The system under test: `proximity`, or a peer. */
  name: string;
  /** The kind of work, such as "city, 7 characters". Series of one variant are plotted together. */
  variant: string;
  /** Replaces parts of the scenario's plan for this series. What the operator asks for wins over both. */
  plan?: Partial<Plan>;
  /** Why this machine cannot run a step of this size, if it cannot. */
  whySkip?(concurrency: number): string | undefined;
  /** Starts what the series needs, and gives the function that runs one step. */
  open(context: SeriesContext): Promise<RunStep>;
}

/** Sets up, calls `step.begin()`, loads, calls `step.end()`, and tears down what it set up. */
export type RunStep = (step: Step) => Promise<void>;

export interface Step {
  concurrency: number;
  seconds: number;
  requestsPerConnection?: number;
  /** Aborts on Ctrl-C, or when the step has overrun by far. Return promptly then. */
  signal: AbortSignal;
  meter: Meter;
  /** Set-up and warm-up are over. Starts the clock, and forgets all that the meter holds except failures and losses. */
  begin(): Promise<void>;
  /** The load is over. Stops the clock, so that tear-down is not measured. Returning does the same. */
  end(): Promise<void>;
  /** The memory of the system under test right now, where the master can see it. */
  memoryBytes(): Promise<number | undefined>;
}

export interface Meter {
  /** One request succeeded just now. `dueAtMs` is the `performance.now()` at which it should have been sent. */
  done(dueAtMs: number): void;
  /** `count` requests succeeded, and each took this long. */
  record(latencyMs: number, count?: number): void;
  /** Requests that were refused or went wrong, by a short stable code. */
  fail(code: string, count?: number): void;
  /** Things that were accepted and never arrived. */
  lose(count?: number): void;
  /** The generator sent a request this long after it was due. The pacer reports this by itself. */
  late(byMs: number): void;
  /** A further result, with its unit in its name: "KB per connection". */
  figure(name: string, value: number): void;
  /** Adds what a `StepMeter` in another process has recorded, from its `export()`. */
  merge(exported: string): void;
}

export interface Program {
  name: string;
  /** Command names or absolute paths, best first. */
  candidates: string[];
  packages: { apt: string; brew?: string; dnf?: string; pacman?: string; apk?: string };
}

export interface ProcessOptions {
  /** Its name in the report, which its children share. */
  name: string;
  command: string;
  args?: string[];
  /** Added to this process's environment. */
  env?: NodeJS.ProcessEnv;
  cwd?: string;
  /** Opens an IPC channel, for `child.send()`. */
  ipc?: boolean;
  /** It makes load, so it is not counted as part of the system under test. */
  isGenerator?: boolean;
  /** Runs it as `nobody` when this process is root. */
  unprivileged?: boolean;
  /** Resolves only when this loopback port, or this Unix socket, accepts connections. */
  listensOn?: number | string;
}

export interface Stack {
  url: string;
  /** Only for a stack that the master started. Its `run.json` names the folder of its sockets. */
  dataDir?: string;
  /** The operator's token. A stack that the master starts gets a random one, as `PROXIMITY_LOADTEST_TOKEN`. */
  token: string;
}

/** All that is started through the context is measured, and is stopped when the series closes, last first. */
export interface SeriesContext {
  signal: AbortSignal;
  /** An empty folder, removed when the series closes. */
  tempDir: string;
  /** The repository's folder. */
  rootDir: string;
  /** The built server: a role starts as `node <serverDir>/roles/<role>.js`. */
  serverDir: string;
  /** The built form of `loadtest/…/<name>.process.ts`, to run with `process.execPath`. */
  script(name: string): string;
  /** The operator's deployment if there is one, or else a new stack. `instances` is as `PROXIMITY_INSTANCES`. */
  startStack(options?: { instances?: string; env?: NodeJS.ProcessEnv }): Promise<Stack>;
  startProcess(options: ProcessOptions): Promise<ChildProcess>;
  /** Gives each program's path, after installing those that are missing. `redis` and `nginx` are known by name. */
  ensurePrograms<Key extends string>(programs: Record<Key, Program | 'redis' | 'nginx'>): Promise<Record<Key, string>>;
  freePort(): Promise<number>;
  onClose(close: () => unknown): void;
  /** A line for the operator, on stderr. Nothing may write to stdout. */
  log(line: string): void;
}
