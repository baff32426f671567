import type { Feature } from '../../shell/feature.ts';
import { nearbyPage } from './nearby.ts';
import { radar } from './radar.ts';

export const nearby: Feature = {
  components: { pxNearby: nearbyPage, pxRadar: radar },
  pages: [{ path: '/nearby', title: 'nearby.title', tab: 'radar', template: '<px-nearby></px-nearby>' }],
};
