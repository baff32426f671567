import PQueue from 'p-queue';

export const IN_FLIGHT_PER_SERVICE = 32;
export const WAITING_PER_SERVICE = 5000;

/** Must not reject. */
type Job = () => Promise<void>;

/** Deliveries that wait their turn. Each push service has its own queue, so one that hangs delays no other. */
export class Outbox {
  readonly #queues = new Map<string, PQueue>();
  readonly #waiting = new Map<string, Job>();

  /** A job takes the place of a waiting one with its key. False means that the queue is full, and it will not run. */
  add(service: string, key: string, job: Job): boolean {
    const queue = this.#queues.get(service) ?? new PQueue({ concurrency: IN_FLIGHT_PER_SERVICE });
    this.#queues.set(service, queue);
    const replaces = this.#waiting.has(key);
    if (!replaces && queue.size >= WAITING_PER_SERVICE) return false;
    this.#waiting.set(key, job);
    if (!replaces) void queue.add(() => this.#run(key));
    return true;
  }

  async drained(): Promise<void> {
    await Promise.all(Array.from(this.#queues.values(), (queue) => queue.onIdle()));
  }

  #run(key: string): Promise<void> {
    const job = this.#waiting.get(key)!;
    this.#waiting.delete(key);
    return job();
  }
}
