import type { Reply } from '../../../protocol/catalog.ts';
import type { ErrorBody } from '../../../protocol/errors.ts';
import type { Channel } from '../connection.ts';
import { Reconciler } from '../reconciler.ts';
import { Store } from '../store.ts';

interface BlockedState {
  /** The latest first. Undefined until the first page has come. */
  people?: Reply<'user:blocked'>['people'];
  /** Set while there are more pages. */
  cursor?: string;
  failure?: ErrorBody;
}

/** Those whom the user had blocked when the list was opened. */
export class BlockedList extends Store<BlockedState> {
  readonly close: () => void;
  private readonly channel: Channel;
  private wanted = true;
  private readonly reconciler = new Reconciler(
    () => (this.wanted && this.channel.state.status === 'online' ? this.read() : undefined),
    (failure) => this.set({ failure }),
  );

  constructor(channel: Channel) {
    super({});
    this.channel = channel;
    const unsubscribe = channel.subscribe(() => this.reconciler.poke());
    this.close = (): void => {
      this.wanted = false;
      unsubscribe();
    };
    this.reconciler.poke();
  }

  more(): void {
    this.wanted ||= this.state.cursor !== undefined;
    this.reconciler.poke();
  }

  private async read(): Promise<void> {
    const { people, cursor } = await this.channel.request('user:blocked', { cursor: this.state.cursor });
    const byId = new Map([...(this.state.people ?? []), ...people].map((person) => [person.id, person]));
    this.wanted = false;
    this.set({ people: [...byId.values()], cursor });
  }
}
