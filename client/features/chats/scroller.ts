/** Within this of the end, the reader counts as being there. */
const END_SLACK_PX = 32;
/** Above a message that is landed on, so that what led to it shows. */
const LANDING_MARGIN_PX = 72;

/** Measures and moves a scrolling list of messages. The rows of stored ones carry `data-seq`. */
export class Scroller {
  private readonly box: HTMLElement;

  constructor(box: HTMLElement) {
    this.box = box;
  }

  get isAtEnd(): boolean {
    return this.belowPx < END_SLACK_PX;
  }

  /** Whether an end of the list is less than a screen away. */
  isNear(edge: 'start' | 'end'): boolean {
    return (edge === 'start' ? this.box.scrollTop : this.belowPx) < this.box.clientHeight;
  }

  /** The `seq` of the lowest message of which more than an edge shows. */
  get lastInView(): number | undefined {
    const limit = this.box.getBoundingClientRect().bottom - END_SLACK_PX;
    const row = this.rows.findLast((candidate) => candidate.getBoundingClientRect().top < limit);
    return row && Number(row.dataset.seq);
  }

  /** Notes where the first message in view stands. The result puts it back there, after the rows have changed. */
  hold(): () => void {
    const { top } = this.box.getBoundingClientRect();
    const row = this.rows.find((candidate) => candidate.getBoundingClientRect().bottom > top);
    // By its lower edge, since a day's heading comes and goes at the upper.
    const before = row?.getBoundingClientRect().bottom ?? 0;
    return () => {
      const shiftPx = row?.isConnected ? row.getBoundingClientRect().bottom - before : 0;
      // Any write would stop a flick.
      if (Math.abs(shiftPx) >= 1) this.box.scrollTop += shiftPx;
    };
  }

  toEnd(): void {
    this.box.scrollTop = this.box.scrollHeight;
  }

  toMessage(seq: number): HTMLElement | undefined {
    const row = this.rows.find((candidate) => Number(candidate.dataset.seq) >= seq);
    if (!row) this.toEnd();
    else
      this.box.scrollTop += row.getBoundingClientRect().top - this.box.getBoundingClientRect().top - LANDING_MARGIN_PX;
    return row;
  }

  private get belowPx(): number {
    return this.box.scrollHeight - this.box.scrollTop - this.box.clientHeight;
  }

  private get rows(): HTMLElement[] {
    return [...this.box.querySelectorAll<HTMLElement>('[data-seq]')];
  }
}
