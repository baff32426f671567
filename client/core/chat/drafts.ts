import type { Device, Kept } from '../device.ts';

const DRAFTS_KEPT = 100;

/** What the user has typed and not sent, for each conversation. */
export class Drafts {
  private readonly kept: Kept<{ texts: [other: string, text: string][] }>;

  constructor(device: Device) {
    this.kept = device.keep<{ texts: [string, string][] }>('drafts', { texts: [] });
  }

  read(other: string): string {
    return this.kept.state.texts.find(([id]) => id === other)?.[1] ?? '';
  }

  write(other: string, text: string): void {
    const texts = this.kept.state.texts.filter(([id]) => id !== other);
    if (text.trim()) texts.push([other, text]);
    this.kept.update({ texts: texts.slice(-DRAFTS_KEPT) });
  }
}
