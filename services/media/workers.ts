import { spawn, type ChildProcess } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { commonRefusals, Refusal } from '../../protocol/errors.ts';
import { mediaRefusals } from '../../protocol/subjects/media.ts';
import type { RoleSettings } from '../../runtime/settings.ts';
import type { JobInput, JobName, JobResult, Outcome } from './worker.ts';

const NICENESS = '10';
const IDLE_MS = 60_000;
/** Decoders seldom give memory back, so a worker that has grown past this is replaced. */
const KEEP_UNDER_BYTES = 300 * 2 ** 20;

const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
/** Service tests run this file from its source, where no built worker lies beside it. */
const WORKER = import.meta.url.endsWith('.ts') ? ['--import', 'tsx', beside('worker.ts')] : [beside('media.worker.js')];

/** Processes for image work, at a low priority. They are started when needed, and end when they are not. */
export class Workers {
  readonly #settings: RoleSettings;
  readonly #all = new Set<ChildProcess>();
  readonly #idle = new Map<ChildProcess, NodeJS.Timeout>();
  #isClosed = false;

  constructor(settings: RoleSettings) {
    this.#settings = settings;
  }

  /** Each job in hand has a process to itself, so the caller bounds how many there are. */
  async run<Name extends JobName>(name: Name, input: JobInput<Name>, limitMs: number): Promise<JobResult<Name>> {
    if (this.#isClosed) throw commonRefusals.service_down();
    const [worker = this.#start()] = this.#idle.keys();
    this.#wake(worker);
    const overtime = setTimeout(() => worker.kill('SIGKILL'), limitMs);
    const outcome = await this.#ask(worker, { name, input }).finally(() => clearTimeout(overtime));
    if (outcome.memoryBytes > KEEP_UNDER_BYTES) this.#end(worker);
    else this.#idle.set(worker, setTimeout(() => this.#end(worker), IDLE_MS).unref());
    if ('refusal' in outcome) throw new Refusal(outcome.refusal);
    return outcome.result as JobResult<Name>;
  }

  close(): void {
    this.#isClosed = true;
    for (const worker of this.#all) this.#end(worker);
  }

  #ask(worker: ChildProcess, job: object): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      const onClose = (code: number | null, signal: string | null): void => {
        if (this.#isClosed || signal === 'SIGTERM') reject(commonRefusals.service_down());
        // It ran out of time or memory, or a decoder crashed. The same file would do so again.
        else if (signal) reject(mediaRefusals.image_too_complex());
        else reject(new Error(`An image worker exited with code ${code}.`));
      };
      worker.once('close', onClose).once('message', (outcome: Outcome) => {
        worker.off('close', onClose);
        resolve(outcome);
      });
      worker.send(job);
    });
  }

  #start(): ChildProcess {
    // On Linux a priority belongs to a thread, so it must be set before Node starts its own.
    const worker = spawn('nice', ['-n', NICENESS, process.execPath, ...WORKER], {
      env: { ...process.env, PROXIMITY_DATA_DIR: this.#settings.PROXIMITY_DATA_DIR },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      serialization: 'advanced',
    });
    this.#all.add(worker);
    return worker.on('error', () => this.#end(worker)).on('exit', () => this.#end(worker));
  }

  #wake(worker: ChildProcess): void {
    clearTimeout(this.#idle.get(worker));
    this.#idle.delete(worker);
  }

  #end(worker: ChildProcess): void {
    this.#wake(worker);
    this.#all.delete(worker);
    worker.kill('SIGKILL');
  }
}
