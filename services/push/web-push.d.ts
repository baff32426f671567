// The package has no types, and those published for it describe its previous major version.
declare module 'web-push' {
  export interface VapidKeys {
    publicKey: string;
    privateKey: string;
  }

  export function generateVAPIDKeys(): VapidKeys;

  export function encrypt(
    p256dh: string,
    auth: string,
    payload: string,
    encoding: 'aes128gcm',
  ): { cipherText: Buffer<ArrayBuffer> };

  /** The token in it lasts 12 hours. */
  export function getVapidHeaders(
    audience: string,
    subject: string,
    publicKey: string,
    privateKey: string,
    encoding: 'aes128gcm',
  ): { Authorization: string };
}
