import { pino } from 'pino';

/** The service's log, on stderr. It never gets a post's text or a secret. */
export const log = pino({ base: undefined }, process.stderr);
