import type { IComponentOptions } from 'angular';
import type { FolderName } from '../../core/chat/folder.ts';
import './chats.css';
import template from './chats.html';
import { ViewController } from './view-controller.ts';

class ChatsController extends ViewController {
  /** The list on show. It stays while one of its conversations is open. */
  folder: FolderName = 'chats';
  /** The id of the person whose conversation is open, in a list, so that another person gets a fresh component. */
  open: string[] = [];

  $onInit(): void {
    this.watch([() => this.location.path()], () => {
      const [, page, part] = this.location.path().split('/');
      if (page !== 'chats') return;
      if (!part || part === 'requests') this.folder = part ? 'requests' : 'chats';
      this.open = part && part !== 'requests' ? [part] : [];
      this.chat.requests.watch(this.folder === 'requests');
    });
    this.watch([() => this.chat.conversations.get(this.open[0] ?? '')?.status], () => {
      if (this.chat.conversations.get(this.open[0] ?? '')?.status === 'accepted') this.folder = 'chats';
      this.chat.requests.watch(this.folder === 'requests');
    });
  }

  $onDestroy(): void {
    this.chat.requests.watch(false);
  }

  get listPath(): string {
    return this.folder === 'requests' ? '/chats/requests' : '/chats';
  }

  async declineAll(): Promise<void> {
    await this.chat.declineAll();
    this.sheets.close();
  }
}

export const chatsPage: IComponentOptions = { template, controller: ChatsController };
