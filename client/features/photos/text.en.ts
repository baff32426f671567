export const photos = {
  'photo.open': 'Open photo',
  'photo.reload': 'Couldn’t load the photo. Try again',
  'photo.viewer': 'Photo',
  'photo.stage': 'Photo. Move it with the arrow keys, and zoom with plus and minus.',
  'photo.zoomIn': 'Zoom in',
  'photo.zoomOut': 'Zoom out',
  'photo.save': 'Save photo',
  'avatar.choose': 'Choose a photo',
  'avatar.crop': 'Move and zoom',
  'avatar.opening': 'Opening the photo…',
  'avatar.zoom': 'Zoom',
  'avatar.use': 'Use photo',
  'avatar.sending': 'Uploading…',
};

export const photoErrors = {
  'error.no_such_image': 'That photo is no longer there. Choose it again.',
  'error.not_an_image': 'That file isn’t a photo we can use. Choose a JPEG, PNG, WebP, GIF, AVIF or HEIC.',
  'error.damaged_image': 'That photo is cut off or damaged. Choose another.',
  'error.too_many_pixels': 'That photo is too big: the most is 250 megapixels, or 50 for HEIC.',
  'error.image_too_complex': 'That photo is too heavy to open. Choose a smaller copy.',
  'error.storage_full': 'You have no room for more photos. Delete some that you sent.',
  'error.photo_too_large': 'That file is too big: the most is 64 MB.',
  'error.upload_cancelled': 'The upload was cancelled.',
  'error.photo_unreadable': 'This browser can’t open that photo. Choose another.',
};
