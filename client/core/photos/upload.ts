import { commonRefusals, Refusal, refusals, type ErrorBody } from '../../../protocol/errors.ts';
import { PHOTO_MAX_BYTES, PHOTO_WAIT_MS, PHOTO_WORK_MS } from '../../../protocol/limits.ts';
import type { Media } from '../../../protocol/subjects/media.ts';
import { clientRefusals } from '../failure.ts';

/** A slow upload may take any time, but not this long without a sign of life. */
const SILENCE_MS = PHOTO_WAIT_MS + PHOTO_WORK_MS + 15_000;

export const uploadRefusals = refusals({
  photo_too_large: ['too_large', 'The file is larger than 64 MB.'],
  upload_cancelled: ['invalid', 'The upload was cancelled.'],
  photo_unreadable: ['unsupported', 'This browser cannot open the photo.'],
});

/** `onProgress` is given the part sent, from 0 to 1. Rejects with a `Refusal`, whatever went wrong. */
export function uploadPhoto(photo: Blob, onProgress?: (part: number) => void, signal?: AbortSignal): Promise<Media> {
  if (photo.size > PHOTO_MAX_BYTES) return Promise.reject(uploadRefusals.photo_too_large());
  if (signal?.aborted) return Promise.reject(uploadRefusals.upload_cancelled());
  return new Promise((resolve, reject) => {
    // fetch tells nothing of an upload's progress.
    const request = new XMLHttpRequest();
    const abort = (): void => request.abort();
    let silence = setTimeout(abort, SILENCE_MS);
    signal?.addEventListener('abort', abort);
    request.upload.addEventListener('progress', ({ loaded, total }) => {
      clearTimeout(silence);
      silence = setTimeout(abort, SILENCE_MS);
      if (total > 0) onProgress?.(loaded / total);
    });
    request.addEventListener('loadend', () => {
      clearTimeout(silence);
      signal?.removeEventListener('abort', abort);
      const answer = request.response as (Media & { error?: ErrorBody }) | null;
      if (request.status === 201 && answer) resolve(answer);
      else if (signal?.aborted) reject(uploadRefusals.upload_cancelled());
      else if (answer?.error) reject(new Refusal(answer.error));
      else reject(request.status === 0 ? clientRefusals.offline() : commonRefusals.service_down());
    });
    request.open('POST', '/api/media');
    request.responseType = 'json';
    request.send(photo);
  });
}
