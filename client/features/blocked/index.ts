import { BlockedList } from '../../core/chat/blocked.ts';
import { namesakeTags } from '../../core/chat/namesakes.ts';
import type { Feature } from '../../shell/feature.ts';
import { Action, Controller } from '../../ui/controller.ts';
import './blocked.css';
import template from './blocked.html';

class BlockedController extends Controller {
  readonly list = new BlockedList(this.core.connection);
  readonly action = new Action();
  /** They stay in the list for now, so that a slip can be undone. */
  readonly unblocked = new Set<string>();
  tags = new Map<string, string>();

  $onInit(): void {
    this.list.subscribe(() => (this.tags = namesakeTags(this.list.state.people ?? [])));
  }

  $onDestroy(): void {
    this.list.close();
  }

  toggle(id: string): void {
    void this.action.run(async () => {
      if (this.unblocked.has(id)) await this.core.chat.block(id);
      else await this.core.chat.unblock(id);
      if (!this.unblocked.delete(id)) this.unblocked.add(id);
    });
  }
}

export const blocked: Feature = {
  components: { pxBlocked: { template, controller: BlockedController } },
  pages: [{ path: '/me/blocked', title: 'blocked.title', template: '<px-blocked></px-blocked>' }],
};
