import type { IComponentOptions } from 'angular';
import type { Conversation } from '../../../protocol/subjects/chat.ts';
import template from './arrival.html';
import { ViewController } from './view-controller.ts';
import { nameOf, previewOf } from './wording.ts';

class ArrivalController extends ViewController {
  readonly nameOf = nameOf;
  readonly previewOf = previewOf;

  /** Where a tap leads. Nothing is announced where it can be seen anyway. */
  get path(): string | undefined {
    const { arrival } = this.chat.state;
    if (!arrival || (!arrival.isRequest && (!this.sender || this.sender.muted))) return undefined;
    const path = `/chats/${arrival.isRequest ? 'requests' : arrival.message.from}`;
    return ['/chats', path].includes(this.location.path()) ? undefined : path;
  }

  get sender(): Conversation | undefined {
    const { arrival } = this.chat.state;
    return arrival && !arrival.isRequest ? this.chat.conversations.get(arrival.message.from) : undefined;
  }
}

/** Announces a message that arrives while the user looks at something else. */
export const arrival: IComponentOptions = { template, controller: ArrivalController };
