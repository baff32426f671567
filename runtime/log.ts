import { pino, type Logger } from 'pino';

export type Log = Logger;

/** ioredis hangs a command's arguments on its errors, so nothing but an error's own words may be logged. */
function describeError(error: unknown): object {
  return error instanceof Error ? { type: error.name, message: error.message, stack: error.stack } : {};
}

/** JSON lines on standard output. Never give it a cell, a text or a token. */
export function createLog(role: string, level: string): Log {
  return pino({ level, base: { role, pid: process.pid }, serializers: { err: describeError } });
}
