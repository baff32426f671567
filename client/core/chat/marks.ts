import { isRetryable } from '../../../protocol/errors.ts';
import type { Channel } from '../connection.ts';
import { failureOf } from '../failure.ts';

const GATHER_MS = 150;
const RETRY_MS = 2000;
/** Each says all that those after it say. */
const STRONGEST_FIRST = ['read', 'seen', 'delivered'] as const;

export type Mark = (typeof STRONGEST_FIRST)[number];

/** Tells the server how far each conversation has got. A burst of messages costs one request. */
export class Marks {
  private readonly channel: Channel;
  private readonly due = new Map<string, Record<Mark, number>>();
  /** How far the server knows each conversation to be delivered. */
  private readonly told = new Map<string, number>();
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(channel: Channel) {
    this.channel = channel;
    channel.subscribe(() => this.flush());
  }

  add(other: string, mark: Mark, seq: number, waitMs = GATHER_MS): void {
    if (mark === 'delivered' && seq <= (this.told.get(other) ?? 0)) return;
    const due = this.due.get(other) ?? { read: 0, seen: 0, delivered: 0 };
    this.due.set(other, { ...due, [mark]: Math.max(due[mark], seq) });
    this.timer ??= setTimeout(() => this.flush(), waitMs);
  }

  private flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.channel.state.status !== 'online') return;
    for (const [other, due] of this.due) {
      let covered = 0;
      for (const mark of STRONGEST_FIRST) {
        if (due[mark] <= covered) continue;
        covered = due[mark];
        this.channel.request('chat:mark', { with: other, seq: covered, as: mark }).then(
          () => this.told.set(other, due[mark]),
          (error) => {
            if (isRetryable(failureOf(error))) this.add(other, mark, due[mark], RETRY_MS);
          },
        );
      }
    }
    this.due.clear();
  }
}
