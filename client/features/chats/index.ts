import type { Feature } from '../../shell/feature.ts';
import { arrival } from './arrival.ts';
import { chatsPage } from './chats.ts';
import { composer } from './composer.ts';
import { conversation } from './conversation.ts';
import { deliveryMark } from './delivery-mark.ts';
import { folderList } from './folder-list.ts';
import { linkedText } from './linked-text.ts';
import { messageList } from './message-list.ts';
import { pending } from './pending.ts';
import { unsentPhoto } from './unsent-photo.ts';

export const chats: Feature = {
  components: {
    pxArrival: arrival,
    pxChats: chatsPage,
    pxComposer: composer,
    pxConversation: conversation,
    pxDeliveryMark: deliveryMark,
    pxFolderList: folderList,
    pxLinkedText: linkedText,
    pxMessageList: messageList,
    pxPending: pending,
    pxUnsentPhoto: unsentPhoto,
  },
  pages: [
    {
      path: '/chats/:with?',
      title: 'chats.title',
      tab: 'chat',
      template: '<px-chats></px-chats>',
      // However many requests wait, they count as one.
      unread: ({ chat }) => chat.state.unread + Math.min(chat.state.requests, 1),
    },
  ],
};
