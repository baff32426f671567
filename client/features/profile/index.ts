import type { Feature } from '../../shell/feature.ts';
import { profileEditor } from './editor.ts';
import './profile.css';
import { profileView } from './view.ts';

export const profile: Feature = {
  components: { pxProfile: profileView, pxProfileEditor: profileEditor },
  pages: [{ path: '/me/profile', title: 'profile.edit', template: '<px-profile-editor></px-profile-editor>' }],
};
