import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

const bytes = (text: string) => Buffer.from(text, 'base64url');

/** RFC 8291, as a browser does it. */
function decrypt(body: Buffer, ecdh, auth: Buffer) {
  const [salt, senderKey, sealed] = [body.subarray(0, 16), body.subarray(21, 86), body.subarray(86)];
  const info = Buffer.concat([Buffer.from('WebPush: info\0'), ecdh.getPublicKey(), senderKey]);
  const secret = Buffer.from(hkdfSync('sha256', ecdh.computeSecret(senderKey), auth, info, 32));
  const derive = (name, length) => Buffer.from(hkdfSync('sha256', secret, salt, `Content-Encoding: ${name}\0`, length));
  const decipher = createDecipheriv('aes-128-gcm', derive('aes128gcm', 16), derive('nonce', 12));
  decipher.setAuthTag(sealed.subarray(-16));
  const padded = Buffer.concat([decipher.update(sealed.subarray(0, -16)), decipher.final()]);
  return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)).toString());
}

/** RFC 8292, as a push service does it. Gives the key and the claims, or undefined for a bad signature. */
function checkVapid(authorization: string) {
  const [, header, claims, signature, key] = /^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), k=([\w-]+)$/.exec(authorization);
  const [x, y] = [1, 33].map((start) => bytes(key).toString('base64url', start, start + 32));
  const publicKey = createPublicKey({ key: { kty: 'EC', crv: 'P-256', x, y }, format: 'jwk' });
  const signed = Buffer.from(`${header}.${claims}`);
  const valid = verify('sha256', signed, { key: publicKey, dsaEncoding: 'ieee-p1363' }, bytes(signature));
  return valid ? { key, ...JSON.parse(bytes(claims).toString()) } : undefined;
}

/** A push service on loopback. Name its `origin` in `PROXIMITY_PUSH_ORIGINS`. */
export async function startPushServer() {
  const browsers = new Map();
  const server = createServer(async (request, response) => {
    const { ecdh, auth, browser } = browsers.get(request.url);
    const body = await buffer(request);
    const vapid = checkVapid(request.headers.authorization);
    if (vapid?.aud !== origin || body.length > 4096) return void response.writeHead(403).end();
    browser.posts.push({ headers: request.headers, vapid, payload: decrypt(body, ecdh, auth) });
    response.writeHead(...(browser.answers.shift() ?? [201])).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;

  return {
    origin,
    /** A new subscription. Its first posts get the `[status, headers?]` of `answers`, and later ones 201. */
    newBrowser(...answers) {
      const [ecdh, auth, path] = [createECDH('prime256v1'), randomBytes(16), `/${randomBytes(12).toString('hex')}`];
      const keys = { p256dh: ecdh.generateKeys('base64url'), auth: auth.toString('base64url') };
      const browser = {
        subscription: { endpoint: origin + path, expirationTime: null, keys },
        answers,
        posts: [],
        texts: () => browser.posts.map(({ payload }) => payload.text ?? payload.kind),
      };
      browsers.set(path, { ecdh, auth, browser });
      return browser;
    },
    async stop() {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
