import sharp from 'sharp';
import { makePhoto } from './convert.ts';
import { blackPng, colourError, GPS, GPS_MARK, heicPhoto, phonePhoto, quarters } from './testing/pictures.ts';

const noise = () =>
  sharp({ create: { width: 400, height: 300, channels: 3, noise: { type: 'gaussian', mean: 128, sigma: 30 } } });
const reasonFor = (file: Buffer) => makePhoto(file).catch((error) => error.body.reason);

async function animation() {
  const frames = await Promise.all([quarters(), quarters().flip(), quarters().flop()].map((f) => f.png().toBuffer()));
  return sharp(frames, { join: { animated: true } });
}

async function oddScanHeader() {
  const file = await quarters().jpeg().toBuffer();
  const scan = file.indexOf(Buffer.from([0xff, 0xda]));
  // The end of the spectral selection, which should be 63.
  file[scan + file.readUInt16BE(scan + 2)] = 0;
  return file;
}

test.each([
  ['a phone’s JPEG', phonePhoto],
  ['a JPEG with an odd scan header', oddScanHeader],
  ['a progressive JPEG', () => quarters().jpeg({ progressive: true }).toBuffer()],
  ['a Display P3 JPEG', () => quarters().withIccProfile('p3').jpeg({ quality: 95 }).toBuffer()],
  ['a PNG', () => quarters().withExif(GPS).png().toBuffer()],
  ['a 16-bit PNG', () => quarters().toColourspace('rgb16').png().toBuffer()],
  ['a 16-bit PNG with a profile', () => quarters().toColourspace('rgb16').withIccProfile('p3').png().toBuffer()],
  ['a WebP', () => quarters().withExif(GPS).webp().toBuffer()],
  ['a GIF', () => quarters().gif().toBuffer()],
  ['an AVIF', () => quarters().withExif(GPS).avif({ effort: 0, quality: 80 }).toBuffer()],
  ['a Display P3 HEIC', heicPhoto],
])('%s comes out upright, in its colours, and without metadata', async (_, make) => {
  const photo = await makePhoto(await make());
  expect(photo).toMatchObject({ width: 300, height: 200 });
  for (const file of [photo.image, photo.thumbnail]) {
    expect(await colourError(file)).toBeLessThan(7);
    const { format, exif, icc, xmp } = await sharp(file).metadata();
    expect([format, exif, icc, xmp]).toEqual(['webp', undefined, undefined, undefined]);
    expect(Buffer.from(file).includes(GPS_MARK)).toBe(false);
  }
});

test.each([
  [2, 0, true],
  [3, 180, false],
  [4, 180, true],
  [5, 90, true],
  [7, 270, true],
  [8, 90, false],
])('orientation %i is undone', async (orientation, degrees, mirrored) => {
  const turned = await quarters().rotate(degrees).png().toBuffer();
  const photo = await makePhoto(await sharp(turned).flop(mirrored).withMetadata({ orientation }).jpeg().toBuffer());
  expect(photo).toMatchObject({ width: 300, height: 200 });
  expect(await colourError(photo.image)).toBeLessThan(7);
});

test('CMYK and grey come out in their colours', async () => {
  const cmyk = await quarters().withIccProfile('cmyk').toColourspace('cmyk').jpeg().toBuffer();
  expect((await sharp(cmyk).metadata()).space).toBe('cmyk');
  // Ink cannot match every colour of a screen.
  expect(await colourError((await makePhoto(cmyk)).image)).toBeLessThan(40);
  const grey = sharp({ create: { width: 20, height: 20, channels: 3, background: '#777' } }).toColourspace('grey16');
  expect(await colourError((await makePhoto(await grey.png().toBuffer())).image, [[119, 119, 119]])).toBeLessThan(3);
});

test('transparency is kept', async () => {
  const { image } = await makePhoto(await quarters().ensureAlpha(0.5).png().toBuffer());
  expect((await sharp(image).stats()).channels[3].mean).toBeCloseTo(127.5, -0.5);
});

test('an animation keeps moving, under a still thumbnail', async () => {
  const photo = await makePhoto(await (await animation()).gif({ delay: [50, 100, 150] }).toBuffer());
  expect(photo).toMatchObject({ width: 300, height: 200 });
  expect(await sharp(photo.image).metadata()).toMatchObject({ pages: 3, height: 200, delay: [50, 100, 150] });
  expect((await sharp(photo.thumbnail).metadata()).pages ?? 1).toBe(1);
});

test.each([
  [20_000, 12_500, 2048, 1280],
  [1, 30_000, 1, 2048],
  [1, 1, 1, 1],
])('%i × %i pixels become %i × %i', async (fromWidth, fromHeight, width, height) => {
  const photo = await makePhoto(blackPng(fromWidth, fromHeight));
  expect(photo).toMatchObject({ width, height });
  expect(await sharp(photo.image).metadata()).toMatchObject({ width, height });
});

test.each([
  ['nothing', () => Buffer.alloc(0)],
  ['text', () => Buffer.from('Not a photo at all, just some words.')],
  ['SVG', () => Buffer.from('<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>')],
  ['TIFF', () => quarters().tiff().toBuffer()],
])('%s is not an image', async (_, make) => {
  expect(await reasonFor(await make())).toBe('not_an_image');
});

test.each([
  ['JPEG', () => noise().jpeg().toBuffer()],
  ['progressive JPEG', () => noise().jpeg({ progressive: true }).toBuffer()],
  ['PNG', () => noise().png().toBuffer()],
  ['WebP', () => noise().webp().toBuffer()],
  ['GIF', () => noise().gif({ effort: 1 }).toBuffer()],
  ['animated GIF', async () => (await animation()).gif().toBuffer()],
  ['AVIF', () => noise().avif({ effort: 0 }).toBuffer()],
  ['HEIC', heicPhoto],
])('a cut-off %s is refused as damaged', async (_, make) => {
  const file = await make();
  for (const part of [0.5, 0.8, 0.98])
    expect(await reasonFor(file.subarray(0, file.length * part))).toBe('damaged_image');
});

test('a picture that is too large is refused from its header', async () => {
  expect(await reasonFor(blackPng(20_000, 12_501, { rows: 1 }))).toBe('too_many_pixels');
  expect(await reasonFor(blackPng(1_000_000, 10, { rows: 1 }))).toBe('too_many_pixels');
  const interlacedRgba16 = [16, 6, 0, 0, 1];
  expect(await reasonFor(blackPng(15_000, 15_000, { rows: 1, head: interlacedRgba16 }))).toBe('image_too_complex');

  const heic = heicPhoto();
  const size = heic.indexOf('ispe') + 8;
  heic.writeUInt32BE(8000, size);
  heic.writeUInt32BE(8000, size + 4);
  expect(await reasonFor(heic)).toBe('too_many_pixels');
});
