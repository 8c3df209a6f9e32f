import { verify } from '@octokit/webhooks-methods';
import { type FastifyInstance, fastify } from 'fastify';
import { type Log, messageOf } from '../../src/bot/log.ts';
import type { Payload } from './events.ts';

/** An edit of the longest issue, with every character escaped, is under 2 MiB. */
const BODY_LIMIT = 5 * 2 ** 20;
const REQUEST_TIMEOUT_MS = 30_000;

/** Not yet listening. A webhook is answered when `take` has resolved. */
export function webhookServer(
  secret: string,
  take: (name: string, payload: Payload) => Promise<void>,
  log: Log,
): FastifyInstance {
  // Octokit's own middleware would buffer a body of any size.
  const server = fastify({ bodyLimit: BODY_LIMIT, requestTimeout: REQUEST_TIMEOUT_MS });
  server.removeAllContentTypeParsers();
  server.addContentTypeParser('application/json', { parseAs: 'string' }, (_request, body, done) =>
    done(null, body),
  );

  // The port serves nothing else, so the App's webhook URL may have any path.
  server.post<{ Body: string | undefined }>('*', async ({ headers, body }, reply) => {
    const { 'x-hub-signature-256': signature, 'x-github-event': name, 'x-github-delivery': id } = headers;
    if (!body || !signature || !(await verify(secret, body, String(signature)))) {
      log.warn({}, 'Refused a webhook whose signature does not match GITHUB_WEBHOOK_SECRET');
      return reply.code(401).send({ error: 'The signature does not match.' });
    }
    const payload = parseObject(body);
    if (!name || !payload) return reply.code(400).send({ error: 'This is not a GitHub event.' });
    try {
      await take(String(name), payload);
    } catch (error) {
      log.error({ delivery: id, event: name, error: messageOf(error) }, 'Could not store an event');
      return reply.code(500).send({ error: 'The event was not stored; deliver it again.' });
    }
    return reply.code(202).send({ status: 'accepted' });
  });
  return server;
}

function parseObject(json: string): object | null {
  try {
    const value = JSON.parse(json);
    return typeof value === 'object' ? value : null;
  } catch {
    return null;
  }
}
