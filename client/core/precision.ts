import { DEFAULT_PRECISION, type Precision } from '../../protocol/cell.ts';
import type { Device, Kept } from './device.ts';
import type { Platform } from './platform.ts';
import { Store } from './store.ts';

const FINEST = 7;
export const FINEST_LASTS_MS = 60 * 60 * 1000;

interface Saved {
  usual: Precision;
  finestUntil: number | undefined;
}

/** How large a cell the user shows. The finest holds for an hour, and then the one before it returns. */
export class PrecisionChoice extends Store<{ precision: Precision; expiresAt?: number }> {
  private readonly saved: Kept<Saved>;
  private expiry: ReturnType<typeof setTimeout> | undefined;

  constructor(device: Device, platform: Platform) {
    super({ precision: DEFAULT_PRECISION });
    this.saved = device.keep<Saved>('precision', { usual: DEFAULT_PRECISION, finestUntil: undefined });
    this.saved.subscribe(() => this.refresh());
    // Timers stand still while a phone sleeps.
    platform.onVisibilityChange(() => this.refresh());
    this.refresh();
  }

  choose(precision: Precision): void {
    if (precision === FINEST) this.saved.update({ finestUntil: Date.now() + FINEST_LASTS_MS });
    else this.saved.update({ usual: precision, finestUntil: undefined });
  }

  /** Follows a choice made on another device. The finest is not followed, as only that device knows when it ends. */
  follow(precision: number): void {
    if (precision === 5 || precision === 6) this.choose(precision);
  }

  refresh(): void {
    clearTimeout(this.expiry);
    const { usual, finestUntil = 0 } = this.saved.state;
    const leftMs = finestUntil - Date.now();
    if (leftMs > 0) this.expiry = setTimeout(() => this.refresh(), Math.min(leftMs, 60_000));
    this.set(leftMs > 0 ? { precision: FINEST, expiresAt: finestUntil } : { precision: usual, expiresAt: undefined });
  }
}
