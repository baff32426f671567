import { crc32, deflateSync } from 'node:zlib';
import sharp, { type ResizeOptions } from 'sharp';
import { HEIC_MAX_PIXELS } from '../../protocol/limits.ts';
import { mediaRefusals } from '../../protocol/subjects/media.ts';

/** A PNG's signature and its IHDR chunk. */
const PNG_HEAD_BYTES = 33;

/** sharp can convert pixels to a profile, but cannot be told that they are in one already. */
function labelPng(png: Buffer, profile: Buffer): Buffer {
  const typeAndData = Buffer.concat([Buffer.from('iCCPicc\0\0', 'latin1'), deflateSync(profile)]);
  const chunk = Buffer.alloc(typeAndData.length + 8);
  chunk.writeUInt32BE(typeAndData.length - 4);
  typeAndData.copy(chunk, 4);
  chunk.writeUInt32BE(crc32(typeAndData), chunk.length - 4);
  return Buffer.concat([png.subarray(0, PNG_HEAD_BYTES), chunk, png.subarray(PNG_HEAD_BYTES)]);
}

/** sharp reads a HEIC's header, but has no decoder for its pixels. An iPhone's `profile` is Display P3. */
export async function heicToPng(file: Buffer, profile: Buffer | undefined, size: ResizeOptions): Promise<Buffer> {
  const { default: heic } = await import('heic-decode');
  const pictures = await heic.all({ buffer: file });
  try {
    const [picture] = pictures;
    const { width, height } = picture;
    // The header that was checked is the primary picture's, which need not be the first.
    if (width * height > HEIC_MAX_PIXELS) throw mediaRefusals.too_many_pixels();
    const { data } = await picture.decode();
    const pixels = sharp(data, { raw: { width, height, channels: 4 } });
    const png = await pixels.resize(size).png({ compressionLevel: 0 }).toBuffer();
    return profile ? labelPng(png, profile) : png;
  } finally {
    pictures.dispose();
  }
}
