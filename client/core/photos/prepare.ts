import { PHOTO_SIDE_PIXELS } from '../../../protocol/limits.ts';

const JPEG_QUALITY = 0.9;

/** A part of a picture, in its own pixels. */
export interface Region {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Upright. Undefined for what this browser cannot read, such as HEIC outside Safari. */
export function decodePhoto(file: Blob): Promise<ImageBitmap | undefined> {
  return createImageBitmap(file).catch(() => undefined);
}

/** Draws a region afresh, so that nothing but pixels is carried over. Undefined if the browser has no room to. */
export async function encodeRegion(picture: ImageBitmap, from: Region, sidePixels: number): Promise<Blob | undefined> {
  const scale = Math.min(1, sidePixels / Math.max(from.width, from.height));
  const width = Math.max(1, Math.round(from.width * scale));
  const height = Math.max(1, Math.round(from.height * scale));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d');
  if (!context) return undefined;
  context.imageSmoothingQuality = 'high';
  context.drawImage(picture, from.left, from.top, from.width, from.height, 0, 0, width, height);
  const type = isOpaque(context.getImageData(0, 0, width, height)) ? 'image/jpeg' : 'image/png';
  return (await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve, type, JPEG_QUALITY))) ?? undefined;
}

function isOpaque({ data }: ImageData): boolean {
  for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha] !== 255) return false;
  return true;
}

/**
 * Shrinks and re-encodes a photo, upright, so that its position never leaves the device. What the browser cannot read
 * comes back as it is, for the server to take or refuse. So does a GIF, which would stop moving and has no position.
 */
export async function preparePhoto(file: Blob): Promise<Blob> {
  // A file that cannot be read any more fails with a clear error when it is sent.
  const signature = await file
    .slice(0, 4)
    .text()
    .catch(() => '');
  const picture = signature === 'GIF8' ? undefined : await decodePhoto(file);
  if (!picture) return file;
  const whole = { left: 0, top: 0, width: picture.width, height: picture.height };
  return (await encodeRegion(picture, whole, PHOTO_SIDE_PIXELS).finally(() => picture.close())) ?? file;
}
