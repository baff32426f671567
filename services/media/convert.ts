// Only the worker process imports this, so that nothing here can stall or crash the service.
import sharp, { type Metadata, type ResizeOptions, type SharpOptions } from 'sharp';
import { Refusal } from '../../protocol/errors.ts';
import { AVATAR_SIDE_PIXELS, HEIC_MAX_PIXELS, PHOTO_MAX_PIXELS, PHOTO_SIDE_PIXELS } from '../../protocol/limits.ts';
import { mediaRefusals } from '../../protocol/subjects/media.ts';
import { isCutOffGif, isCutOffHeif } from './cut-off.ts';
import { heicToPng } from './heic.ts';

const THUMBNAIL_SIDE_PIXELS = 640;
const MAX_SIDE_PIXELS = 65_535;
const MAX_DECODER_BYTES = 2 ** 30;
/** An animation beyond either of these keeps only its first frame. */
const ANIMATION_MAX_PIXELS = 40_000_000;
const ANIMATION_MAX_FRAMES = 500;
const WEBP = { quality: 80, effort: 2 };
/** The default also refuses harmless oddities, such as the scan header of many Samsung phones. */
const READING: SharpOptions = { failOn: 'error', limitInputPixels: PHOTO_MAX_PIXELS, autoOrient: true };

sharp.block({ operation: ['VipsForeignLoad'] });
sharp.unblock({ operation: ['Jpeg', 'Png', 'Webp', 'Nsgif', 'Heif'].map((name) => `VipsForeignLoad${name}Buffer`) });
sharp.cache(false);
sharp.concurrency(1);

export interface Photo {
  image: Uint8Array;
  thumbnail: Uint8Array;
  width: number;
  height: number;
}

/** The pixel size is given in full, or a very thin picture would be rounded to nothing. */
function within(sidePixels: number, { width, height }: { width: number; height: number }): ResizeOptions {
  const scale = Math.min(1, sidePixels / Math.max(width, height));
  const shrink = (pixels: number): number => Math.max(1, Math.round(pixels * scale));
  return { width: shrink(width), height: shrink(height), fit: 'fill' };
}

/** Plain JPEG and PNG are decoded a strip at a time. The others need room for the whole picture. */
function decoderBytesPerPixel({ format, isProgressive, channels, depth, chromaSubsampling }: Metadata): number {
  const sampleBytes = depth === 'uchar' ? 1 : 2;
  if (format === 'jpeg') return isProgressive ? 2 * (chromaSubsampling === '4:2:0' ? 1.5 : channels) : 0;
  if (format === 'png') return isProgressive ? channels * sampleBytes : 0;
  return format === 'heif' ? 2 * channels * sampleBytes : 4;
}

/** Refuses from the header alone, before any room is made for pixels. */
function checkSize(header: Metadata): void {
  const { width, height, compression } = header;
  const maxPixels = compression === 'hevc' ? HEIC_MAX_PIXELS : PHOTO_MAX_PIXELS;
  if (width * height > maxPixels || Math.max(width, height) > MAX_SIDE_PIXELS) throw mediaRefusals.too_many_pixels();
  if (width * height * decoderBytesPerPixel(header) > MAX_DECODER_BYTES) throw mediaRefusals.image_too_complex();
}

function keepsMoving({ format, width, height, pages = 1, orientation = 1 }: Metadata): boolean {
  const isAnimation = (format === 'gif' || format === 'webp') && pages > 1 && orientation === 1;
  return isAnimation && pages <= ANIMATION_MAX_FRAMES && width * height * pages <= ANIMATION_MAX_PIXELS;
}

async function convert(file: Buffer): Promise<Photo> {
  const header = await sharp(file, { ...READING, limitInputPixels: false }).metadata();
  checkSize(header);
  if (header.format === 'gif' && isCutOffGif(file)) throw mediaRefusals.damaged_image();
  if (header.format === 'heif' && isCutOffHeif(file)) throw mediaRefusals.damaged_image();
  if (header.compression === 'hevc') {
    const size = { width: PHOTO_SIDE_PIXELS, height: PHOTO_SIDE_PIXELS, withoutEnlargement: true };
    return convert(await heicToPng(file, header.icc, { ...size, fit: 'inside' }));
  }

  const size = within(PHOTO_SIDE_PIXELS, header.autoOrient);
  const still = sharp(file, READING).resize(size);
  // sharp works on 16-bit colour in Display P3, and leaves it there unless told otherwise.
  if (header.icc && header.space === 'rgb16') still.withIccProfile('srgb', { attach: false });
  const { data, info } = await still.toColourspace('srgb').raw().toBuffer({ resolveWithObject: true });
  const { width, height, channels } = info;
  const pixels = sharp(data, { raw: { width, height, channels } });
  const full = keepsMoving(header) ? sharp(file, { ...READING, animated: true }).resize(size) : pixels.clone();
  const image = await full.webp(WEBP).toBuffer();
  const thumbnail = await pixels.resize(within(THUMBNAIL_SIDE_PIXELS, info)).webp(WEBP).toBuffer();
  return { image, thumbnail, width, height };
}

/** Two sizes of WebP: upright, in sRGB, and without metadata. Rejects with a `Refusal` that says what is wrong. */
export async function makePhoto(file: Buffer): Promise<Photo> {
  if (file.length === 0) throw mediaRefusals.not_an_image();
  try {
    return await convert(file);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const { message } = error as Error;
    if (message.includes('unsupported image format')) throw mediaRefusals.not_an_image();
    throw /too large|exceeds/i.test(message) ? mediaRefusals.too_many_pixels() : mediaRefusals.damaged_image();
  }
}

/** `photo` is one that `makePhoto` made. The avatar is opaque, since initials lie beneath it. */
export function makeAvatar(photo: Buffer): Promise<Uint8Array> {
  return sharp(photo)
    .resize(AVATAR_SIDE_PIXELS, AVATAR_SIDE_PIXELS)
    .flatten({ background: 'white' })
    .webp(WEBP)
    .toBuffer();
}
