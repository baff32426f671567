import { z } from 'zod';
import { refusals } from '../errors.ts';
import { id, nothing } from '../fields.ts';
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
});

/** `use` names one showing of the image, such as one message, so that taking it back leaves the others. */
const grant = z.object({ id, to: id, use: z.string() });

export const mediaEvents = {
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
};
