import fc from 'fast-check';
import { Framing } from './framing.ts';

test('however a picture is moved and zoomed, the crop is a square inside it', () => {
  const side = fc.integer({ min: 1, max: 2048 });
  const offset = fc.record({ x: fc.integer({ min: -900, max: 900 }), y: fc.integer({ min: -900, max: 900 }) });
  const steps = fc.array(fc.tuple(offset, fc.integer({ min: 0, max: 9 }), offset));
  const property = fc.property(side, side, steps, (width, height, gestures) => {
    const framing = new Framing({ width, height }, 'cover');
    framing.resize({ width: 300, height: 300 });
    for (const [move, zoom, around] of gestures) {
      framing.moveBy(move);
      framing.zoomTo(zoom, around);
    }
    const crop = framing.region;
    expect(crop.width).toBeCloseTo(crop.height);
    const margins = [crop.left, crop.top, width - crop.left - crop.width, height - crop.top - crop.height];
    expect(Math.min(...margins)).toBeGreaterThan(-1e-6);
  });
  fc.assert(property, { seed: 1 });
});

test('zooming keeps what is under the pointer in place', () => {
  const framing = new Framing({ width: 1000, height: 1000 }, 'cover');
  framing.resize({ width: 100, height: 100 });
  framing.zoomTo(2, { x: 25, y: -25 });
  expect(framing.region).toEqual({ left: 375, top: 125, width: 500, height: 500 });
});
