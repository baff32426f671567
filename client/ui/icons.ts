import type { IComponentOptions } from 'angular';

/** Strokes on a grid of 24. */
const PATHS = {
  radar: 'M20.3 8.5A9 9 0 1 1 15.5 3.7M16.4 11a4.5 4.5 0 1 1-3.4-3.4M12 12l7-7',
  person: 'M8 8a4 4 0 1 0 8 0a4 4 0 1 0-8 0M4.5 20.5c1-4 4-5.5 7.5-5.5s6.5 1.5 7.5 5.5',
  pin: 'M12 21.5c4.5-4 7-7.5 7-11.5a7 7 0 0 0-14 0c0 4 2.5 7.5 7 11.5M9.5 10a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0',
  locate: 'M20.5 3.5l-17 7.5l7.5 2l2 7.5z',
  eye: 'M2.5 12c4.5-9 14.5-9 19 0c-4.5 9-14.5 9-19 0M9 12a3 3 0 1 0 6 0a3 3 0 1 0-6 0',
  hidden: 'M3 9c4.5 7.5 13.5 7.5 18 0M12 14.7v3.3M6.5 12.9l-2 2.7M17.5 12.9l2 2.7',
  shield: 'M12 3l7.5 2.5v6c0 4.5-3 8-7.5 9.5c-4.5-1.5-7.5-5-7.5-9.5v-6zM9 12l2.2 2.2l4-4.4',
  share: 'M12 15V3.5M8 7l4-4l4 4M5 12v8.5h14V12',
  offline:
    'M3 3l18 18M2.5 9.5a14 14 0 0 1 3-2.2M11 5.5a14 14 0 0 1 10.5 4M6 13.3a9 9 0 0 1 4-2.3M9.5 16.7a4 4 0 0 1 5 0M12 20v.1',
  leave: 'M10 4H5v16h5M10 12h10M16 8l4 4l-4 4',
  bell: 'M4.5 17.5c1.3-1.5 1.8-3.5 1.8-7.5a5.7 5.7 0 0 1 11.4 0c0 4 .5 6 1.8 7.5zM10 20.5a2.6 2.6 0 0 0 4 0',
  zoomIn: 'M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20M8 10.5h5M10.5 8v5',
  zoomOut: 'M4 10.5a6.5 6.5 0 1 0 13 0a6.5 6.5 0 1 0-13 0M15.5 15.5L20 20M8 10.5h5',
  savePhoto: 'M12 4v11M8 11l4 4l4-4M5 20h14',
  back: 'M15 5l-7 7l7 7',
  forward: 'M9 5l7 7l-7 7',
  key: 'M3.5 15.5a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0M11.3 12.3L20 3.5M16.5 7l3 3',
  devices: 'M10 16H4V5.5h16V7M2.5 19.5H10M14 10.5h7v10h-7z',
  download: 'M12 4v11M8 11l4 4l4-4M5 16v4h14v-4',
  trash: 'M4 7h16M9.5 7V4h5v3M6 7l1 13.5h10L18 7',
  block: 'M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M5.7 5.7l12.6 12.6',
  chat: 'M7.5 19.6A8.7 8.7 0 1 0 4.3 16L3.3 20.7z',
  inbox: 'M3.5 13.5L6 5h12l2.5 8.5V19h-17zM3.5 13.5h5l1.2 2.2h4.6l1.2-2.2h5',
  send: 'M12 19V5.5M6 11l6-6l6 6',
  photo: 'M3.5 5h17v14h-17zM3.5 16l5-5l4.5 4.5l2.5-2.5l5 4.5M15.5 9v.1',
  reply: 'M9.5 6l-6 5.5l6 5.5M4 11.5h9.5c4 0 6.5 2.5 7 7',
  copy: 'M8.5 8.5H20V20H8.5zM15.5 5V4H4v11.5h1',
  more: 'M4.7 12a.8.8 0 1 0 0-.1M11.2 12a.8.8 0 1 0 0-.1M17.7 12a.8.8 0 1 0 0-.1',
  muted: 'M4 9.5h3.5L12 5.5v13l-4.5-4H4zM16 9.5l5 5M21 9.5l-5 5',
  clock: 'M4 12a8 8 0 1 0 16 0a8 8 0 1 0-16 0M12 7.5V12l3 2',
  tick: 'M5 13l4.5 4.5L19 7',
  ticks: 'M1.5 13L6 17.5L15.5 7M12.5 17l.5.5L22.5 7',
  alert: 'M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0M12 7.5v5.5M12 16.5v.1',
  close: 'M6 6l12 12M18 6L6 18',
  down: 'M7 10l5 5l5-5',
};

export type IconName = keyof typeof PATHS;

/** `<px-icon name="pin">`. It is decoration: the control around it carries the name. */
export const icon: IComponentOptions = {
  bindings: { name: '@' },
  template: '<svg viewBox="0 0 24 24" aria-hidden="true"><path ng-attr-d="{{ $ctrl.paths[$ctrl.name] }}"/></svg>',
  controller: class {
    readonly paths = PATHS;
  },
};
