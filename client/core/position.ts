import { cellAt, centreOf } from '../../protocol/cell.ts';
import { CellTracker } from './cell-tracker.ts';
import type { Device, Kept } from './device.ts';
import type { Place } from './places.ts';
import type { Platform } from './platform.ts';
import type { PrecisionChoice } from './precision.ts';
import { Store } from './store.ts';

const FIX_TIMEOUT_MS = 20_000;
/** A fix this vague comes from a network address, and may name the wrong town. */
const VAGUE_METERS = 5000;

interface Source {
  useDevice: boolean;
  /** It holds until the device gives a fix, so that trying the device never leaves the user nowhere. */
  place: Place | undefined;
}

interface PositionState {
  cell?: string;
  /** Set where the cell comes from a place chosen by name. */
  place?: Place;
  device: 'unused' | 'locating' | 'found' | 'vague' | 'denied' | 'unavailable' | 'insecure' | 'unsupported';
}

/** Where this device is. Coordinates come in here and go no further: only the cell comes out. */
export class Position extends Store<PositionState> {
  private readonly platform: Platform;
  private readonly precision: PrecisionChoice;
  private readonly source: Kept<Source>;
  private readonly last: Kept<{ cell: string | undefined }>;
  private tracker: CellTracker | undefined;
  private watchId: number | undefined;
  private started = false;

  constructor(platform: Platform, device: Device, precision: PrecisionChoice) {
    super({ device: 'unused' });
    this.platform = platform;
    this.precision = precision;
    this.source = device.keep<Source>('source', { useDevice: false, place: undefined });
    this.last = device.keep<{ cell: string | undefined }>('cell', { cell: undefined }, 'tab');
    this.source.subscribe(() => this.apply());
    precision.subscribe(() => this.apply());
    platform.onVisibilityChange(() => this.apply());
    platform.onLocationPermissionChange(() => this.rewatch());
  }

  /** Until this is called, the browser is asked nothing. */
  start(): void {
    this.started = true;
    this.apply();
  }

  useDevice(): void {
    this.source.update({ useDevice: true });
    if (this.state.device !== 'found' && this.state.device !== 'vague') this.set({ device: 'locating' });
    this.rewatch();
  }

  usePlace(place: Place): void {
    this.source.update({ useDevice: false, place });
  }

  private apply(): void {
    if (!this.started) return;
    const { useDevice, place } = this.source.state;
    const { precision } = this.precision.state;
    if (useDevice && this.platform.isVisible()) this.watch();
    else this.unwatch();
    if (!useDevice) {
      this.tracker = undefined;
      this.set({ device: 'unused' });
    }
    this.tracker?.setPrecision(precision);
    this.set(place ? { place, cell: cellAt(centreOf(place.cell), precision) } : { place });
    // With no fix to work from, a coarser choice must still take effect.
    this.set({ cell: this.state.cell?.slice(0, precision) });
  }

  private watch(): void {
    const { secure, geolocation } = this.platform;
    if (!secure || !geolocation) {
      this.set({ device: secure ? 'unsupported' : 'insecure' });
      return;
    }
    if (this.state.device === 'unused') this.set({ device: 'locating' });
    this.watchId ??= geolocation.watchPosition(
      ({ coords }) => this.found(coords),
      (error) => this.failed(error),
      { enableHighAccuracy: true, maximumAge: 10_000, timeout: FIX_TIMEOUT_MS },
    );
  }

  private unwatch(): void {
    if (this.watchId !== undefined) this.platform.geolocation?.clearWatch(this.watchId);
    this.watchId = undefined;
    this.tracker?.pause();
  }

  private rewatch(): void {
    this.unwatch();
    this.apply();
  }

  private found({ latitude, longitude, accuracy }: GeolocationCoordinates): void {
    this.precision.refresh();
    if (this.source.state.place) this.source.update({ place: undefined });
    this.tracker ??= new CellTracker(this.precision.state.precision, this.last.state.cell, (cell) => {
      this.last.update({ cell });
      this.set({ cell });
    });
    this.tracker.move({ latitude, longitude, accuracyMeters: accuracy });
    this.set({ device: accuracy > VAGUE_METERS ? 'vague' : 'found' });
  }

  private failed(error: GeolocationPositionError): void {
    if (error.code === error.PERMISSION_DENIED) this.set({ device: 'denied' });
    // Once there has been a fix, a tunnel or a still phone is no problem: the cell stands.
    else if (!this.tracker) this.set({ device: 'unavailable' });
  }
}
