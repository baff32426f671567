import type { ErrorBody } from '../../../protocol/errors.ts';
import { AVATAR_SIDE_PIXELS } from '../../../protocol/limits.ts';
import { clientRefusals, failureOf } from '../failure.ts';
import { Store } from '../store.ts';
import { Framing } from './framing.ts';
import { decodePhoto, encodeRegion, preparePhoto } from './prepare.ts';
import { uploadPhoto, uploadRefusals } from './upload.ts';

interface State {
  step?: 'opening' | 'cropping' | 'sending';
  /** Set from `cropping` on. */
  crop?: { url: string; picture: ImageBitmap; framing: Framing };
  progress: number;
  failure?: ErrorBody;
}

/** A photo on its way to being an avatar: opened, cropped, then sent. */
export class AvatarDraft extends Store<State> {
  private attempt = new AbortController();

  constructor() {
    super({ progress: 0 });
  }

  async open(file: Blob): Promise<void> {
    this.close();
    const { signal } = this.attempt;
    this.set({ step: 'opening' });
    try {
      let photo = await preparePhoto(file);
      let picture = await decodePhoto(photo);
      if (!picture) {
        photo = await this.convertOnServer(photo, signal);
        picture = await decodePhoto(photo);
      }
      if (!picture) throw uploadRefusals.photo_unreadable();
      if (signal.aborted) return picture.close();
      const crop = { url: URL.createObjectURL(photo), picture, framing: new Framing(picture, 'cover') };
      this.set({ step: 'cropping', crop });
    } catch (error) {
      if (!signal.aborted) this.set({ step: undefined, failure: failureOf(error) });
    }
  }

  /** Gives the upload's id. After a failure it gives nothing, and the crop stays for another try. */
  async send(): Promise<string | undefined> {
    const { step, crop } = this.state;
    if (step !== 'cropping' || !crop) return undefined;
    const { signal } = this.attempt;
    this.set({ step: 'sending', progress: 0, failure: undefined });
    try {
      // Twice the size, so that the server's own encoding starts from a sharp picture.
      const square = await encodeRegion(crop.picture, crop.framing.region, 2 * AVATAR_SIDE_PIXELS);
      if (!square) throw uploadRefusals.photo_unreadable();
      const { id } = await uploadPhoto(square, (progress) => this.set({ progress }), signal);
      this.close();
      return id;
    } catch (error) {
      if (!signal.aborted) this.set({ step: 'cropping', failure: failureOf(error) });
      return undefined;
    }
  }

  close(): void {
    this.attempt.abort();
    this.attempt = new AbortController();
    const { crop } = this.state;
    crop?.picture.close();
    if (crop) URL.revokeObjectURL(crop.url);
    this.set({ step: undefined, crop: undefined, progress: 0, failure: undefined });
  }

  private async convertOnServer(file: Blob, signal: AbortSignal): Promise<Blob> {
    const { url } = await uploadPhoto(file, (progress) => this.set({ progress }), signal);
    return fetch(url, { signal })
      .then((response) => response.blob())
      .catch(() => Promise.reject(clientRefusals.offline()));
  }
}
