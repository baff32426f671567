import type { Region } from './prepare.ts';

export const MAX_ZOOM = 6;

export interface Size {
  width: number;
  height: number;
}

/** From the frame's centre, in its pixels. */
export interface Offset {
  x: number;
  y: number;
}

const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);

/** A picture that is moved and zoomed behind a frame. At zoom 1 it just covers the frame, or just fits in it. */
export class Framing {
  zoom = 1;
  /** Where the picture's centre is. */
  offset: Offset = { x: 0, y: 0 };
  readonly picture: Size;
  private readonly fit: 'cover' | 'contain';
  private frame: Size = { width: 1, height: 1 };

  constructor(picture: Size, fit: 'cover' | 'contain') {
    this.picture = picture;
    this.fit = fit;
  }

  /** The frame's pixels for each of the picture's. */
  get scale(): number {
    const ratios = [this.frame.width / this.picture.width, this.frame.height / this.picture.height];
    return this.zoom * (this.fit === 'cover' ? Math.max(...ratios) : Math.min(...ratios));
  }

  /** What the frame shows of a picture that covers it. */
  get region(): Region {
    const { picture, frame, offset, scale } = this;
    const [width, height] = [frame.width / scale, frame.height / scale];
    const left = (picture.width - width) / 2 - offset.x / scale;
    return { left, top: (picture.height - height) / 2 - offset.y / scale, width, height };
  }

  resize({ width, height }: Size): void {
    if (width === 0 || height === 0) return;
    const before = this.scale;
    this.frame = { width, height };
    const growth = this.scale / before;
    this.place(this.offset.x * growth, this.offset.y * growth);
  }

  moveBy({ x, y }: Offset): void {
    this.place(this.offset.x + x, this.offset.y + y);
  }

  /** What is under `around` stays there, as far as the picture's edges allow. */
  zoomTo(zoom: number, around: Offset = { x: 0, y: 0 }): void {
    const before = this.zoom;
    this.zoom = clamp(zoom, 1, MAX_ZOOM);
    const growth = this.zoom / before;
    this.place(around.x + (this.offset.x - around.x) * growth, around.y + (this.offset.y - around.y) * growth);
  }

  private place(x: number, y: number): void {
    const slack = (side: keyof Size): number => Math.max(0, (this.picture[side] * this.scale - this.frame[side]) / 2);
    this.offset = { x: clamp(x, -slack('width'), slack('width')), y: clamp(y, -slack('height'), slack('height')) };
  }
}
