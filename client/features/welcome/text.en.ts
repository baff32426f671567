export const welcome = {
  'welcome.title': 'See who’s around you',
  'welcome.lead': 'Find people nearby, live, without giving away where exactly you are.',
  'welcome.why': 'Why we ask for your location',
  'welcome.whyDetail': 'Your device turns it into an area about 1\u00a0km across. Your exact position never leaves it.',
  'welcome.control': 'Who sees is seen',
  'welcome.controlDetail': 'People nearby see your name and that area. Hide whenever you like.',
  'welcome.name': 'Your name',
  'welcome.nameHint': 'A first name or nickname',
  'welcome.nameMissing': 'Enter a name, so people know what to call you.',
  'welcome.nameTooLong': { one: 'Use at most {count} character.', other: 'Use at most {count} characters.' },
  'welcome.useDevice': 'Continue with my location',
  'welcome.usePlace': 'Choose a place instead',
};
