import fs from 'node:fs';
import path from 'node:path';
import { crc32, deflateSync } from 'node:zlib';
import sharp from 'sharp';

/** Top left, top right, bottom left, bottom right. */
export const CORNERS = [
  [200, 60, 50],
  [70, 160, 80],
  [60, 90, 170],
  [230, 200, 60],
];

/** Text in the GPS block, by which a test knows that block wherever it turns up. */
export const GPS_MARK = 'SECRET-PLACE';
export const GPS = {
  IFD3: { GPSLatitudeRef: 'N', GPSLatitude: '48/1 51/1 29/1', GPSMapDatum: GPS_MARK },
};

/** Four plain quarters in the colours of `CORNERS`. */
export function quarters(width = 300, height = 200) {
  const pixels = Buffer.alloc(width * height * 3);
  CORNERS.forEach((colour, corner) => {
    for (let row = 0; row < height / 2; row++) {
      const start = ((row + (corner >> 1) * (height / 2)) * width + (corner % 2) * (width / 2)) * 3;
      pixels.fill(Buffer.from(colour), start, start + (width / 2) * 3);
    }
  });
  return sharp(pixels, { raw: { width, height, channels: 3 } });
}

/** `quarters` as a phone writes it: lying on its side, with a tag that says so, and a position. */
export async function phonePhoto(width?: number, height?: number) {
  const sideways = await quarters(width, height).rotate(270).png({ compressionLevel: 1 }).toBuffer();
  return sharp(sideways).withExif(GPS).withMetadata({ orientation: 6 }).jpeg().toBuffer();
}

/** `quarters()` in Display P3 with `GPS`, encoded by libheif's `heif-enc`, since sharp cannot write HEIC. */
export const heicPhoto = () => fs.readFileSync(path.join(__dirname, 'quarters.heic'));

/** A black PNG of one bit a pixel, which is tiny whatever its size. */
export function blackPng(width: number, height: number, { rows = height, head = [1, 0, 0, 0, 0] } = {}) {
  const uint32 = (value: number) => Buffer.from(value.toString(16).padStart(8, '0'), 'hex');
  const chunk = (type: string, data: Buffer) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([uint32(data.length), body, uint32(crc32(body))]);
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    chunk('IHDR', Buffer.concat([uint32(width), uint32(height), Buffer.from(head)])),
    chunk('IDAT', deflateSync(Buffer.alloc((Math.ceil(width / 8) + 1) * rows))),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

/** How far the middle of any quarter is from its expected colour, in the worst channel. */
export async function colourError(image: Uint8Array, expected = CORNERS) {
  const { data, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const errors = expected.flatMap((colour, corner) => {
    const x = Math.floor(info.width * (corner % 2 ? 0.75 : 0.25));
    const y = Math.floor(info.height * (corner >> 1 ? 0.75 : 0.25));
    return colour.map((value, channel) => Math.abs(value - data[(y * info.width + x) * 3 + channel]));
  });
  return Math.max(...errors);
}

/** The files below a folder, by their paths from it. */
export function filesIn(folder: string) {
  if (!fs.existsSync(folder)) return [];
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries
    .filter((entry) => entry.isFile())
    .map((file) => path.relative(folder, `${file.parentPath}/${file.name}`));
}
