export { preparePhoto } from './prepare.ts';
export { uploadPhoto } from './upload.ts';
