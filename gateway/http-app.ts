import express, {
  type CookieOptions,
  type ErrorRequestHandler,
  type Express,
  type Request,
  type Response,
} from 'express';
import { eventSpecs, SERVICE_ROLES, type EventName, type Input } from '../protocol/catalog.ts';
import { commonRefusals, HTTP_STATUS, Refusal } from '../protocol/errors.ts';
import { parse } from '../protocol/fields.ts';
import { REQUEST_MAX_BYTES } from '../protocol/limits.ts';
import type { EventSpec, HttpOptions } from '../protocol/spec.ts';
import type { Stamp } from '../protocol/stamp.ts';
import type { ExportFile } from '../protocol/subjects/user-data.ts';
import type { Bus } from '../runtime/bus/bus.ts';
import type { Log } from '../runtime/log.ts';
import type { RateLimiter } from '../runtime/rate-limiter.ts';
import type { Storage } from '../runtime/storage.ts';
import { credentialOf } from '../runtime/token.ts';
import { sendArchive } from './archive.ts';
import { addressOf, checkSession, isFromOtherOrigin, type Credentials } from './credentials.ts';
import { sendStoredFile, type Uploads } from './files.ts';
import type { LoadTestToken } from './load-test-token.ts';
import { spendQuota } from './quotas.ts';

const PROBE_TIMEOUT_MS = 1000;
/** The most that browsers allow. It is the session behind the cookie that runs out. */
const COOKIE_LIFETIME_MS = 400 * 24 * 60 * 60 * 1000;

interface Parts {
  bus: Bus;
  log: Log;
  limiter: RateLimiter;
  credentials: Credentials;
  loadTestToken: LoadTestToken;
  storage: Storage;
  uploads: Uploads;
}

/** One route for each event that `protocol/` offers over HTTP. */
export function createHttpApp(parts: Parts): Express {
  const app = express().disable('x-powered-by').disable('etag');
  const readJson = express.json({ limit: REQUEST_MAX_BYTES, type: () => true });

  app.use((_request, response, next) => {
    response.setHeader('Cache-Control', 'no-store');
    next();
  });
  app.get('/readyz', async (_request, response) => {
    const answers = await Promise.all(SERVICE_ROLES.map((role) => parts.bus.probe(role, PROBE_TIMEOUT_MS)));
    const silent = SERVICE_ROLES.filter((_, index) => !answers[index]);
    if (silent.length > 0) throw commonRefusals.service_down({ message: `No answer from: ${silent.join(', ')}.` });
    response.json({ ready: true });
  });
  for (const [name, spec] of eventSpecs) {
    const { http } = spec;
    if (!http) continue;
    app[http.method](http.path, http.takesFile ? [] : [readJson], (request: Request, response: Response) =>
      answer(parts, name as EventName, { ...spec, http }, request, response),
    );
  }
  app.use(() => {
    throw commonRefusals.unknown_route();
  });
  return app.use(sendError(parts.log));
}

async function answer(
  parts: Parts,
  name: EventName,
  spec: EventSpec & { http: HttpOptions },
  request: Request,
  response: Response,
): Promise<void> {
  const { http } = spec;
  const caller = spec.anonymous && !http.identify ? undefined : await identify(parts, request);
  if (!caller && !spec.anonymous) throw commonRefusals.no_session();
  const address = addressOf(request.headers);
  const operator = http.loadTest && { loadTest: await parts.loadTestToken.isIn(request.headers, address) };
  const limited = parts.limiter.limits(caller) && !operator?.loadTest;
  const spend = async (): Promise<void> => {
    if (limited) await spendQuota(parts.limiter, name, spec, { user: caller?.user, address });
  };

  let reply: object;
  if (http.takesFile) {
    const { maxBytes, timeoutMs } = http.takesFile;
    await spend();
    reply = await parts.uploads.take(request, { who: caller?.user ?? address, limited }, maxBytes, (upload) =>
      parts.bus.request(name, upload, { caller, timeoutMs }),
    );
  } else {
    const network = http.network && { network: parts.limiter.pseudonymOf(address) };
    const given: unknown = request.method === 'GET' ? request.query : request.body;
    const input = parse(spec.input, { ...(given as object | undefined), ...request.params, ...network, ...operator });
    await spend();
    reply = await parts.bus.request(name, input as Input<EventName>, { caller });
  }

  if (http.sendsFile) return sendStoredFile(response, reply, http.sendsFile.cacheSeconds);
  if (http.archive) return sendArchive(parts, http.archive, (reply as { files: ExportFile[] }).files, caller, response);
  if (http.cookie === 'set') (reply as { token?: string }).token ??= parts.credentials.tokenIn(request.headers);
  applyCookie(parts.credentials, http, reply, request, response);
  response.status(http.status ?? 200).json(reply);
}

async function identify({ bus, credentials }: Parts, request: Request): Promise<Stamp | undefined> {
  const credential = credentialOf(credentials.tokenIn(request.headers, { readOnly: request.method === 'GET' }));
  if (!credential) return undefined;
  return checkSession(bus, credential).catch((error: Refusal) => {
    if (error.body.code !== 'unauthorized') throw error;
    return undefined;
  });
}

function applyCookie(
  credentials: Credentials,
  http: HttpOptions,
  reply: object,
  request: Request,
  response: Response,
): void {
  // Otherwise another site could swap a guest's only key for one of its own.
  if (!http.cookie || isFromOtherOrigin(request.headers)) return;
  const secure = request.headers['x-forwarded-proto'] === 'https';
  const options: CookieOptions = { httpOnly: true, sameSite: 'lax', secure, maxAge: COOKIE_LIFETIME_MS };
  const token = http.cookie === 'set' ? (reply as { token: string }).token : credentials.cookieIn(request.headers);
  if (http.cookie === 'clear') response.clearCookie(credentials.cookieName, options).set('Clear-Site-Data', '"cache"');
  else if (token !== undefined) response.cookie(credentials.cookieName, token, options);
}

function sendError(log: Log): ErrorRequestHandler {
  const toRefusal = (error: unknown): Refusal => {
    if (error instanceof Refusal) return error;
    // Express marks what the client did wrong with a status. Its messages quote the request, so they go nowhere.
    const { status = 500 } = error as { status?: number };
    if (status === 413) return commonRefusals.request_too_large();
    if (status < 500) return commonRefusals.malformed();
    log.error({ err: error }, 'A route failed');
    return commonRefusals.fault();
  };
  return (error: unknown, _request, response, next) => {
    if (response.headersSent) return next(error);
    const { body } = toRefusal(error);
    if (body.retryAfterMs !== undefined) response.setHeader('Retry-After', Math.ceil(body.retryAfterMs / 1000));
    response.status(HTTP_STATUS[body.code]).json({ error: body });
  };
}
