import type { FastifyReply } from 'fastify';

/** Aborted when the caller hangs up. */
export function leaving(reply: FastifyReply): AbortSignal {
  const caller = new AbortController();
  reply.raw.on('close', () => caller.abort());
  return caller.signal;
}
