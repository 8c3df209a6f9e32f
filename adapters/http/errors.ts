import type { FastifyError, FastifyReply } from 'fastify';
import { BusyError } from '../../src/bot/bot.ts';
import { type Log, messageOf } from '../../src/bot/log.ts';
import { MAX_POST_LENGTH } from '../../src/post/clean-text.ts';
import { InputError } from '../../src/post/content.ts';

export const BODY_LIMIT = 4 * MAX_POST_LENGTH;

/** Fastify's own messages for these say too little, or quote the request. */
const REQUEST_FAULTS: Record<number, string> = {
  400: 'The request is not valid JSON.',
  413: `The request is larger than ${BODY_LIMIT / 2 ** 20} MiB.`,
  415: 'Send the request with "Content-Type: application/json".',
};

export function sendError(error: FastifyError, reply: FastifyReply, log: Log): FastifyReply {
  const send = (status: number, message: string | undefined) => reply.code(status).send({ error: message });
  if (error instanceof InputError) return send(400, error.message);
  if (error.validation) return send(400, error.validation[0]!.message);
  if (error.name === 'AbortError') return send(499, 'The caller has gone.');
  if (error instanceof BusyError) {
    reply.header('retry-after', 10);
    return send(503, 'The queue is full; try again shortly.');
  }
  const status = error.statusCode ?? 500;
  if (status < 500) return send(status, REQUEST_FAULTS[status] ?? error.message);
  log.error({ error: messageOf(error) }, 'A request failed');
  return send(500, "The request failed; the server's log says why.");
}
