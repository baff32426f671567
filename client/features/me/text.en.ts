export const me = {
  'me.title': 'Me',
  'me.guest': 'Guest on this device',
  'me.place': 'Your place',
  'me.changePlace': 'Change',
  'me.promise': 'Your position stays here',
  'me.promiseDetail':
    'Only your area leaves this device, and the server keeps no history of it. Close the page and you disappear.',
  'me.signOut': 'Sign out',
  'me.signOutTitle': 'Sign out?',
  'me.signOutGuest':
    'You’re a guest, so there is no password to come back with. Once you sign out, this identity can’t be recovered.',
  'me.signOutConfirm': 'Sign out for good',
};
