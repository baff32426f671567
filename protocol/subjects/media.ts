import * as z from 'zod';
import { refusals } from '../errors.ts';
import { id, nothing, upload } from '../fields.ts';
import { PHOTO_MAX_BYTES, PHOTO_WAIT_MS, PHOTO_WORK_MS } from '../limits.ts';
import { event } from '../spec.ts';

export const media = z.object({
  id: z.string(),
  url: z.string(),
  thumbnailUrl: z.string(),
  width: z.number(),
  height: z.number(),
});
export type Media = z.infer<typeof media>;

export const mediaRefusals = refusals({
  no_such_image: ['not_found', 'There is no such image.'],
  not_an_image: ['unsupported', 'The file is not a JPEG, PNG, WebP, GIF, AVIF or HEIC image.'],
  damaged_image: ['unsupported', 'The image is cut off or damaged.'],
  too_many_pixels: ['too_large', 'The image has more than 250 megapixels (HEIC: 50), or a side over 65,535 pixels.'],
  image_too_complex: ['too_large', 'The image would take too much memory or time to decode.'],
  storage_full: ['too_large', 'This user has no room for more photos. Delete some, then try again.'],
});

/** `use` names one showing of the image, such as one message, so that taking it back leaves the others. */
const grant = z.object({ id, to: id, use: z.string() });

export const mediaEvents = {
  'media:upload': event({
    summary: 'Keeps an image for the caller: upright, in sRGB, at most 2,048 pixels a side, and without metadata.',
    role: 'media',
    input: upload,
    reply: media,
    quota: { per: 'user', count: 200, seconds: 3600, in: 'live' },
    http: {
      method: 'post',
      path: '/api/media',
      status: 201,
      takesFile: { maxBytes: PHOTO_MAX_BYTES, timeoutMs: PHOTO_WAIT_MS + PHOTO_WORK_MS + 5000 },
    },
  }),
  'media:download': event({
    summary: 'Sends an image to its uploader, or to someone it was shown to. For anyone else it does not exist.',
    role: 'media',
    input: z.object({ owner: z.string(), file: z.string() }),
    reply: z.object({ storageKey: z.string() }),
    http: { method: 'get', path: '/api/media/:owner/:file', sendsFile: { cacheSeconds: 24 * 60 * 60 } },
  }),
  'media:grant': event({
    summary: "Lets another user see one of the caller's images. It can be repeated.",
    role: 'media',
    input: grant,
    reply: z.object({ media }),
  }),
  'media:revoke': event({
    summary: 'Takes a grant back. An image whose last grant goes is deleted. It can be repeated.',
    role: 'media',
    input: grant,
    reply: nothing,
  }),
  'media:avatar': event({
    summary: "Makes a small square avatar from one of the caller's images. Anyone who has its URL can fetch it.",
    role: 'media',
    input: z.object({ id }),
    reply: z.object({ url: z.string() }),
  }),
  'media:keepAvatar': event({
    summary: "Deletes the caller's avatars, except the one at `url`. It can be repeated.",
    role: 'media',
    input: z.object({ url: z.string().optional() }),
    reply: nothing,
  }),
};
