import type { Channel } from '../connection.ts';
import { failureOf } from '../failure.ts';
import { Store } from '../store.ts';

const TELL_EVERY_MS = 3000;
const SHOWN_MS = 5000;

/** Who is typing to the user, and telling others that the user is. */
export class Typing extends Store<{ people: ReadonlySet<string> }> {
  private readonly channel: Channel;
  private readonly timers = new Map<string, ReturnType<typeof setTimeout>>();
  private told: { other: string; at: number } | undefined;

  constructor(channel: Channel) {
    super({ people: new Set() });
    this.channel = channel;
    channel.on('chat:typing', ({ with: other }) => {
      clearTimeout(this.timers.get(other));
      this.timers.set(
        other,
        setTimeout(() => this.stop(other), SHOWN_MS),
      );
      if (!this.state.people.has(other)) this.set({ people: new Set(this.timers.keys()) });
    });
  }

  /** Call it on every keystroke. */
  tell(other: string): void {
    if (this.told?.other === other && Date.now() - this.told.at < TELL_EVERY_MS) return;
    this.told = { other, at: Date.now() };
    this.channel.request('chat:typing', { with: other }).catch(failureOf);
  }

  /** A message ends its sender's typing, so the user's next keystroke has to be told at once. */
  sent(): void {
    this.told = undefined;
  }

  stop(other: string): void {
    clearTimeout(this.timers.get(other));
    if (this.timers.delete(other)) this.set({ people: new Set(this.timers.keys()) });
  }
}
