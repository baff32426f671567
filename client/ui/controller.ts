import type { Core } from '../core/core.ts';
import { failureOf } from '../core/failure.ts';
import { Store } from '../core/store.ts';
import type { ErrorBody } from '../../protocol/errors.ts';
import type { Sheets } from './sheet.ts';
import type { Toasts } from './toasts.ts';

/** What most components need. Their templates read the core's state directly, and are redrawn when it changes. */
export class Controller {
  static $inject = ['core', 'sheets', 'toasts'];
  readonly core: Core;
  readonly sheets: Sheets;
  readonly toasts: Toasts;

  constructor(core: Core, sheets: Sheets, toasts: Toasts) {
    this.core = core;
    this.sheets = sheets;
    this.toasts = toasts;
  }
}

/** The progress of a request that a button starts. A second press while it runs does nothing. */
export class Action extends Store<{ busy: boolean; failure?: ErrorBody }> {
  constructor() {
    super({ busy: false });
  }

  async run(work: () => Promise<void>): Promise<void> {
    if (this.state.busy) return;
    this.set({ busy: true, failure: undefined });
    try {
      await work();
    } catch (error) {
      this.set({ failure: failureOf(error) });
    } finally {
      this.set({ busy: false });
    }
  }
}
