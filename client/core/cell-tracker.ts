import { cellAt, type Point, type Precision } from '../../protocol/cell.ts';
import { cellSize, metersOutside } from './geometry.ts';

export interface Fix extends Point {
  accuracyMeters: number;
}

const SMALLEST_MARGIN_METERS = 30;
const SHORTEST_WAIT_MS = 1000;
export const LONGEST_WAIT_MS = 4000;

/**
 * Turns fixes into a cell. Changing cell on the border itself would put the user on a known line at a known time, and
 * would flap with GPS jitter. So the cell changes only past a random margin, and after a random wait.
 */
export class CellTracker {
  private readonly onCell: (cell: string) => void;
  private cell: string | undefined;
  private fix: Fix | undefined;
  private precision: Precision;
  private marginShare = randomMarginShare();
  private wait: ReturnType<typeof setTimeout> | undefined;

  /** `lastCell` is kept if the first fix is near it, so that reloading on a border does not flap either. */
  constructor(precision: Precision, lastCell: string | undefined, onCell: (cell: string) => void) {
    this.precision = precision;
    this.cell = lastCell?.length === precision ? lastCell : undefined;
    this.onCell = onCell;
  }

  move(fix: Fix): void {
    const first = !this.fix;
    this.fix = fix;
    if (this.cell && !this.hasLeft(this.cell, fix)) {
      this.pause();
      if (first) this.onCell(this.cell);
    } else if (first) {
      this.settle();
    } else {
      this.wait ??= setTimeout(
        () => this.settle(),
        SHORTEST_WAIT_MS + Math.random() * (LONGEST_WAIT_MS - SHORTEST_WAIT_MS),
      );
    }
  }

  setPrecision(precision: Precision): void {
    if (precision === this.precision) return;
    const coarser = precision < this.precision ? this.cell?.slice(0, precision) : undefined;
    const { fix } = this;
    this.precision = precision;
    this.cell = coarser;
    this.fix = undefined;
    if (fix) this.move(fix);
  }

  /** Drops a change that is waiting. The next fix takes it up again. */
  pause(): void {
    clearTimeout(this.wait);
    this.wait = undefined;
  }

  private hasLeft(cell: string, fix: Fix): boolean {
    const marginMeters = cellSize(cell).heightMeters * this.marginShare;
    return metersOutside(cell, fix) > Math.max(marginMeters, SMALLEST_MARGIN_METERS, fix.accuracyMeters);
  }

  private settle(): void {
    this.pause();
    if (!this.fix) return;
    this.cell = cellAt(this.fix, this.precision);
    this.marginShare = randomMarginShare();
    this.onCell(this.cell);
  }
}

function randomMarginShare(): number {
  return 0.1 + Math.random() * 0.15;
}
