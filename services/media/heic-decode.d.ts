declare module 'heic-decode' {
  interface Picture {
    width: number;
    height: number;
    /** Upright, as RGBA in the file's own colour space. */
    decode(): Promise<{ data: Uint8ClampedArray }>;
  }

  const decode: { all(input: { buffer: Uint8Array }): Promise<[Picture, ...Picture[]] & { dispose(): void }> };
  export default decode;
}
