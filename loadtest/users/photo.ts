import sharp from 'sharp';

/** Noise this much coarser than a pixel takes about as many bytes as a phone's photo does. */
const GRAIN_PIXELS = 4;

/** A JPEG of 4 by 3. */
export async function generatePhoto(megapixels: number): Promise<Buffer> {
  const unit = Math.max(GRAIN_PIXELS, Math.round(Math.sqrt((megapixels * 1e6) / 12)));
  const side = (units: number): number => Math.round((units * unit) / GRAIN_PIXELS);
  const noise = { type: 'gaussian', mean: 128, sigma: 24 } as const;
  const grain = await sharp({ create: { width: side(4), height: side(3), channels: 3, background: 'grey', noise } })
    .png({ compressionLevel: 0 })
    .toBuffer();
  return sharp(grain)
    .resize(4 * unit, 3 * unit)
    .jpeg({ quality: 90 })
    .toBuffer();
}
