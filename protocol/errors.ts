/** Each code's HTTP status. Only `rate_limited`, `unavailable` and `timeout` are worth retrying. */
export const HTTP_STATUS = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  no_location: 409,
  too_large: 413,
  unsupported: 415,
  rate_limited: 429,
  /** Nothing was done. */
  unavailable: 503,
  /** It may have been done. */
  timeout: 504,
} as const;

export type ErrorCode = keyof typeof HTTP_STATUS;

/** An error as it travels. `message` is English for developers; a client words `reason` in the user's language. */
export interface ErrorBody {
  code: ErrorCode;
  reason: string;
  message: string;
  retryAfterMs?: number;
}

/** A request that was turned down. Any other error that a handler throws is a fault, and is never shown to a caller. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
  readonly body: ErrorBody;

  constructor(body: ErrorBody) {
    super(body.message);
    this.body = body;
  }
}

export function isRetryable({ code }: ErrorBody): boolean {
  return code === 'rate_limited' || code === 'unavailable' || code === 'timeout';
}

export type Refusals<Reason extends string> = Record<
  Reason,
  (details?: Partial<Pick<ErrorBody, 'message' | 'retryAfterMs'>>) => Refusal
>;

/** Turns a table of `reason: [code, message]` into one function per reason that makes its error. */
export function refusals<Reason extends string>(table: Record<Reason, [ErrorCode, string]>): Refusals<Reason> {
  const made = {} as Refusals<Reason>;
  for (const reason of Object.keys(table) as Reason[]) {
    const [code, message] = table[reason];
    made[reason] = (details) => new Refusal({ code, reason, message, ...details });
  }
  return made;
}

/** What any request can meet. */
export const commonRefusals = refusals({
  bad_input: ['invalid', 'The request does not have the expected shape.'],
  malformed: ['invalid', 'The request is not well-formed JSON text.'],
  unknown_event: ['invalid', 'There is no such event.'],
  missing_ack: ['invalid', 'Every request needs an acknowledgement callback. This one was not carried out.'],
  unknown_route: ['not_found', 'There is no such route.'],
  too_long: ['too_large', 'A text is longer than allowed.'],
  request_too_large: ['too_large', 'The request is larger than allowed.'],
  no_session: ['unauthorized', 'This needs a live session. Enter or sign in first.'],
  too_fast: ['rate_limited', 'Too many requests. Wait, then try again.'],
  too_many_connections: ['rate_limited', 'This user has too many open connections. Close one, then try again.'],
  overloaded: ['unavailable', 'The server is too busy. Nothing was done; try again shortly.'],
  service_down: ['unavailable', 'A part of the server is not running. Nothing was done; try again shortly.'],
  no_answer: ['timeout', 'The server did not answer in time. The request may have been carried out.'],
  fault: ['timeout', 'The server failed while working on the request. It may have been carried out.'],
});
