// Free of dependencies, so that the client can import it without the schemas.

export const HANDLE_MAX_CODE_POINTS = 64;
export const PASSWORD_MIN_CODE_POINTS = 8;
export const PASSWORD_MAX_CODE_POINTS = 256;

export const WORK_MAX_CODE_POINTS = 60;
export const BIO_MAX_CODE_POINTS = 300;
export const INTEREST_MAX_CODE_POINTS = 30;
export const MAX_INTERESTS = 10;

/** One more ends the session that has gone unused longest. */
export const SESSIONS_PER_USER = 50;
export const DEVICE_LABEL_MAX_CODE_POINTS = 60;
export const DEVICE_CODE_LIFETIME_MS = 5 * 60 * 1000;
