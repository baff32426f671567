import type { Feature } from '../../shell/feature.ts';
import { avatarPicker } from './avatar-picker.ts';
import { modal } from './modal.ts';
import { photo } from './photo.ts';
import './photos.css';
import { stage } from './stage.ts';

export const photos: Feature = {
  components: { pxAvatarPicker: avatarPicker, pxPhoto: photo, pxPhotoModal: modal, pxPhotoStage: stage },
};
