import type { Precision } from '../../protocol/cell.ts';
import type { ErrorBody } from '../../protocol/errors.ts';
import type { Channel } from './connection.ts';
import type { Device, Kept } from './device.ts';
import type { Place } from './places.ts';
import type { Position } from './position.ts';
import type { PrecisionChoice } from './precision.ts';
import { Reconciler } from './reconciler.ts';
import { Store } from './store.ts';

interface PresenceState {
  /** What the server last said, never what was merely asked for. */
  hidden: boolean;
  /** A wish that the server has not acknowledged yet. */
  pending?: 'hide' | 'show';
  /** Whether the server has placed the user since this connection opened. */
  placed: boolean;
  /** The cell that others see. Another device may have set it. */
  cell?: string;
  failure?: ErrorBody;
}

/** What others see of the user. Only an act of the user's is sent without `auto`, so nothing else can un-hide them. */
export class Presence extends Store<PresenceState> {
  private readonly channel: Channel;
  private readonly position: Position;
  private readonly precision: PrecisionChoice;
  /** A wish to hide outlives a reload. A wish to be seen does not, since by then it may be stale. */
  private readonly saved: Kept<{ hidden: boolean; hiding: boolean }>;
  /** The act still to be sent. It is an object so that an acknowledgement can tell it from a later one. */
  private act: object | undefined;
  private sentCell: string | undefined;
  private readonly reconciler = new Reconciler(
    () => this.next(),
    (failure) => this.set({ failure }),
  );

  constructor(channel: Channel, device: Device, position: Position, precision: PrecisionChoice) {
    super({ hidden: false, placed: false });
    this.channel = channel;
    this.position = position;
    this.precision = precision;
    this.saved = device.keep<{ hidden: boolean; hiding: boolean }>('presence', { hidden: false, hiding: false });
    this.saved.subscribe(() => this.refresh());
    position.subscribe(() => this.reconciler.poke());
    channel.subscribe(() => this.resend());
    // A visible user who missed a change of choice learns of it when their watch ends. A hidden one has to ask.
    channel.on('resync', () => this.state.hidden && this.resend());
    channel.on('location:choice', (choice) => {
      if (!choice.hidden && !this.act) precision.follow(choice.precision);
      this.learn(choice.hidden);
    });
    this.refresh();
  }

  hide(): void {
    this.act = undefined;
    this.saved.update({ hiding: true });
    this.refresh();
  }

  show(): void {
    this.act = {};
    this.saved.update({ hiding: false });
    this.refresh();
  }

  choosePrecision(precision: Precision): void {
    this.precision.choose(precision);
    this.showUnlessHidden();
  }

  choosePlace(place: Place): void {
    this.position.usePlace(place);
    this.showUnlessHidden();
  }

  chooseDevice(): void {
    this.position.useDevice();
    this.showUnlessHidden();
  }

  /** Sends the cell again, where the server may not have it. */
  resend(): void {
    this.sentCell = undefined;
    this.set({ placed: false });
    this.reconciler.poke();
  }

  /** Takes the cell that the server says the user stands in. */
  standIn(cell: string): void {
    this.set({ cell });
  }

  private showUnlessHidden(): void {
    const { hidden, hiding } = this.saved.state;
    if (!hidden && !hiding) this.show();
  }

  private learn(hidden: boolean): void {
    if (hidden) this.set({ placed: false, cell: undefined });
    this.saved.update({ hidden });
    this.refresh();
  }

  private refresh(): void {
    const { hidden, hiding } = this.saved.state;
    this.set({ hidden, pending: hiding ? 'hide' : hidden && this.act ? 'show' : undefined });
    this.reconciler.poke();
  }

  private next(): Promise<void> | undefined {
    if (this.channel.state.status !== 'online') return undefined;
    if (this.saved.state.hiding) return this.sendHide();
    this.precision.refresh();
    const { cell } = this.position.state;
    // A hidden user's moves are not sent. One request on each connection finds out whether they are still hidden.
    const due = this.state.hidden ? !this.sentCell : cell !== this.sentCell || !this.state.placed;
    return cell && (due || this.act) ? this.sendCell(cell) : undefined;
  }

  private async sendHide(): Promise<void> {
    await this.channel.request('location:clear', {});
    this.sentCell = this.position.state.cell;
    this.learn(true);
    this.saved.update({ hiding: false });
  }

  private async sendCell(cell: string): Promise<void> {
    const { act } = this;
    const reply = await this.channel.request('location:set', act ? { cell } : { cell, auto: true });
    if (this.act === act) this.act = undefined;
    this.sentCell = cell;
    this.learn(reply.hidden);
    if (reply.hidden) return;
    this.set({ placed: true, cell: reply.cell ?? cell });
    const wasCut = reply.cell && reply.cell !== cell && cell.startsWith(reply.cell);
    if (wasCut && !this.act) this.precision.follow(reply.cell?.length ?? 0);
  }
}
