// Free of dependencies, so that the client can import it without the schemas.

export const NAME_MAX_CODE_POINTS = 40;

/** The most that one socket request or JSON body may hold. */
export const REQUEST_MAX_BYTES = 64 * 1024;

export const RADII_METERS = [500, 2000, 10_000, 50_000, 200_000] as const;
export type RadiusMeters = (typeof RADII_METERS)[number];

/** How many other people a nearby list holds. */
export const NEARBY_SIZE = 50;

export const SESSION_LIFETIME_MS = 90 * 24 * 60 * 60 * 1000;

export const LOAD_TEST_TOKEN_HEADER = 'x-loadtest-token';
/** A load test's user is deleted this long after entering, in case the run died before it could clean up. */
export const LOAD_TEST_USER_LIFETIME_MS = 2 * 60 * 60 * 1000;

/** Open sockets of one user at one gateway. */
export const CONNECTIONS_PER_USER = 32;

export const MESSAGE_MAX_CODE_POINTS = 4000;
export const CLIENT_ID_MAX_CODE_POINTS = 64;
/** How many texts a stranger may send, ever, before being accepted. */
export const REQUEST_TEXTS = 3;
export const HISTORY_DEFAULT_LIMIT = 50;
export const HISTORY_MAX_LIMIT = 200;
export const MAX_BLOCKS = 5000;

export const PHOTO_MAX_BYTES = 64 * 2 ** 20;
export const PHOTO_MAX_PIXELS = 250_000_000;
export const HEIC_MAX_PIXELS = 50_000_000;
/** The longest side of a photo as it is kept. */
export const PHOTO_SIDE_PIXELS = 2048;
export const AVATAR_SIDE_PIXELS = 320;
export const STORED_BYTES_PER_USER = 2 ** 30;
/** An upload that has been shown to nobody is deleted after this. */
export const UNUSED_PHOTO_LIFETIME_MS = 24 * 60 * 60 * 1000;
/** How long an upload may wait for its turn, and how long the work on it may then take. */
export const PHOTO_WAIT_MS = 40_000;
export const PHOTO_WORK_MS = 45_000;
/** Uploads of one user that one gateway has in hand at once. */
export const UPLOADS_PER_USER = 16;
