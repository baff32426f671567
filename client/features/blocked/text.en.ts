export const blocked = {
  'blocked.title': 'Blocked people',
  'blocked.detail': 'You and they can’t see or message each other. Unblocking brings your conversation back.',
  'blocked.unblock': 'Unblock',
  'blocked.lifted': 'Unblocked',
  'blocked.undo': 'Undo',
  'blocked.empty': 'You haven’t blocked anyone',
  'blocked.emptyDetail': 'To block someone, open their profile from Nearby or from a chat.',
};
