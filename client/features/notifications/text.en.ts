export const pushErrors = {
  'error.unknown_push_service': 'This server doesn’t send to your browser’s push service. Try another browser.',
  'error.bad_push_key': 'Your browser gave a key that can’t be used. Try another browser.',
};

export const notifications = {
  'error.push_refused': 'Your browser couldn’t reach its push service. Check that it’s allowed to, and try again.',
  'notifications.title': 'Notifications',
  'notifications.status.off': 'Hear of messages while Proximity is closed.',
  'notifications.status.on': 'On for this device.',
  'notifications.status.denied': 'Blocked by your browser. Allow notifications in its settings for this site.',
  'notifications.status.insecure': 'Browsers allow them only over HTTPS. Ask whoever runs this server.',
  'notifications.status.install':
    'On iPhone and iPad they need the app: tap Share, then Add to Home Screen, and open it from there.',
  'notifications.status.unsupported': 'This browser can’t show them.',
  'notifications.starting': 'Turning on…',
  'notifications.via': 'They pass through your browser maker’s push service, which can’t read them.',
  'notifications.offer': 'Don’t miss a reply',
  'notifications.turnOn': 'Turn on notifications',
  'notifications.notNow': 'No thanks',
  'notifications.photo': '📷 Photo',
  'notifications.photoMark': '📷',
  'notifications.requests': 'New message requests',
  'notifications.requestsDetail': 'Someone would like to chat.',
  'notifications.other': 'Something new in Proximity',
};
