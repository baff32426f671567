// Free of dependencies, so that the client can import it without the schemas.

export const NAME_MAX_CODE_POINTS = 40;

/** The most that one socket request or JSON body may hold. */
export const REQUEST_MAX_BYTES = 64 * 1024;

export const RADII_METERS = [500, 2000, 10_000, 50_000, 200_000] as const;
export type RadiusMeters = (typeof RADII_METERS)[number];

/** How many other people a nearby list holds. */
export const NEARBY_SIZE = 50;

export const SESSION_LIFETIME_MS = 90 * 24 * 60 * 60 * 1000;

/** Open sockets of one user at one gateway. */
export const CONNECTIONS_PER_USER = 32;

export const MESSAGE_MAX_CODE_POINTS = 4000;
export const CLIENT_ID_MAX_CODE_POINTS = 64;
/** How many texts a stranger may send, ever, before being accepted. */
export const REQUEST_TEXTS = 3;
export const HISTORY_DEFAULT_LIMIT = 50;
export const HISTORY_MAX_LIMIT = 200;
export const MAX_BLOCKS = 5000;
