// These decoders quietly keep the frames or tiles that arrived, so a cut is found by walking the file's structure.

const GIF_EXTENSION = 0x21;
const GIF_FRAME = 0x2c;

export function isCutOffGif(file: Buffer): boolean {
  const paletteBytes = (flags = 0): number => (flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);
  let at = 13 + paletteBytes(file[10]);
  while (file[at] === GIF_EXTENSION || file[at] === GIF_FRAME) {
    at += file[at] === GIF_EXTENSION ? 2 : 11 + paletteBytes(file[at + 9]);
    // The data comes in pieces that each start with their length. An empty one ends it.
    while (file[at]) at += file[at]! + 1;
    at++;
  }
  return at > file.length;
}

/** HEIC and AVIF are a row of boxes, with the pixels in `mdat`. Some phones append data that is no box. */
export function isCutOffHeif(file: Buffer): boolean {
  let at = 0;
  while (at + 16 <= file.length) {
    const shortSize = file.readUInt32BE(at);
    const size = shortSize === 1 ? Number(file.readBigUInt64BE(at + 8)) : shortSize;
    if (size < 8) return false;
    if (at + size > file.length) return file.toString('latin1', at + 4, at + 8) === 'mdat';
    at += size;
  }
  return false;
}
