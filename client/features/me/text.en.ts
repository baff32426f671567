export const me = {
  'me.title': 'Me',
  'me.back': 'Back to Me',
  'me.guest': 'You’re a guest for now',
  'me.blocked': 'Blocked people',
  'me.blockedDetail': 'They can’t see or message you',
  'me.devicesDetail': 'Add one, or sign one out',
  'me.accountDetail': 'Password, export and deletion',
  'me.keep': 'Create an account first',
  'me.place': 'Your place',
  'me.changePlace': 'Change',
  'me.promise': 'Your position stays here',
  'me.promiseDetail':
    'Only your area leaves this device, and the server keeps no history of it. Close the page and you disappear.',
  'me.signOut': 'Sign out',
  'me.signOutTitle': 'Sign out?',
  'me.signOutGuest':
    'You’re a guest, so there is no password to come back with. Unless another device is signed in as you, your profile and chats are erased and can’t be recovered.',
  'me.signOutConfirm': 'Sign out for good',
};
