import bearerAuth from '@fastify/bearer-auth';
import { type FastifyError, type FastifyInstance, type FastifyReply, fastify } from 'fastify';
import { z } from 'zod';
import { type Bot, BusyError } from '../../src/bot/bot.ts';
import { type Log, messageOf } from '../../src/bot/log.ts';
import { MAX_POST_LENGTH } from '../../src/post/clean-text.ts';
import { InputError } from '../../src/post/content.ts';
import { isLoopback } from './loopback.ts';

const MAX_TITLES = 20;
const BODY_LIMIT = 4 * MAX_POST_LENGTH;
const REQUEST_TIMEOUT_MS = 30_000;

const COUNT_ADVICE = `"k" must be a whole number from 1 to ${MAX_TITLES}.`;
const suggestionRequest = z.object(
  {
    body: z.string('"body" must be the text of the post.'),
    kind: z.enum(['question', 'issue'], '"kind" must be "question" or "issue".').default('question'),
    k: z.int(COUNT_ADVICE).min(1, COUNT_ADVICE).max(MAX_TITLES, COUNT_ADVICE).optional(),
    collection: z.string('"collection" must be the name of a collection.').optional(),
  },
  'Send a JSON object such as {"body":"the post"}.',
);

const summaryRequest = z.object(
  {
    code: z.string('"code" must be a Java method or class.'),
    class: z.string('"class" must be the source of the class that the method is from.').nullish(),
  },
  'Send a JSON object such as {"code":"int size() { return count; }"}.',
);

/** Fastify's own messages for these say too little, or quote the request. */
const REQUEST_FAULTS: Record<number, string> = {
  400: 'The request is not valid JSON.',
  413: `The request is larger than ${BODY_LIMIT / 2 ** 20} MiB.`,
  415: 'Send the request with "Content-Type: application/json".',
};

/** The HTTP API, not yet listening. Without a token it serves only callers on this machine. */
export function createApi(bot: Bot, token: string | undefined, log: Log): FastifyInstance {
  const api = fastify({ bodyLimit: BODY_LIMIT, requestTimeout: REQUEST_TIMEOUT_MS });
  // Any web page may send text/plain to a local port without asking.
  api.removeContentTypeParser('text/plain');

  if (!token) {
    // A web page can also point its own name at 127.0.0.1, and then read the answers.
    api.addHook('onRequest', async (request, reply) => {
      if (isLoopback(request.hostname)) return;
      return reply.code(403).send({ error: 'Call this API as localhost, or set TITLESMITH_API_TOKEN.' });
    });
  }

  api.get('/healthz', (_request, reply) =>
    bot.ready ? reply.send({ status: 'ready' }) : reply.code(503).send({ status: 'not ready' }),
  );

  api.register(async (guarded) => {
    const errorResponse = () => ({ error: 'Send the API token as "Authorization: Bearer TOKEN".' });
    if (token) await guarded.register(bearerAuth, { keys: [token], errorResponse });

    const { registry } = bot.metrics;
    guarded.get('/metrics', async (_request, reply) =>
      reply.type(registry.contentType).send(await registry.metrics()),
    );

    guarded.post('/v1/suggestions', async (request, reply) => {
      const { k, ...rest } = checked(suggestionRequest, request.body);
      const { titles, links, declined } = await bot.suggest({ ...rest, count: k, left: leaving(reply) });
      return { titles: titles.map(({ text }) => ({ text })), similar: links, declined };
    });

    guarded.post('/v1/summaries', (request, reply) =>
      bot.summarize(checked(summaryRequest, request.body), leaving(reply)),
    );
  });

  api.setNotFoundHandler((_request, reply) =>
    reply.code(404).send({
      error: 'The routes are POST /v1/suggestions, POST /v1/summaries, GET /healthz and GET /metrics.',
    }),
  );
  api.setErrorHandler((error: FastifyError, _request, reply) => {
    if (error instanceof InputError) return reply.code(400).send({ error: error.message });
    // The caller has gone.
    if (error.name === 'AbortError') return reply.code(499).send();
    if (error instanceof BusyError) {
      return reply
        .code(503)
        .header('retry-after', 10)
        .send({ error: 'The queue is full; try again shortly.' });
    }
    const status = error.statusCode ?? 500;
    if (status < 500) return reply.code(status).send({ error: REQUEST_FAULTS[status] ?? error.message });
    log.error({ error: messageOf(error) }, 'A request failed');
    return reply.code(500).send({ error: "The request failed; the server's log says why." });
  });
  return api;
}

function checked<Body>(schema: z.ZodType<Body>, body: unknown): Body {
  const parsed = schema.safeParse(body);
  if (!parsed.success) throw new InputError(parsed.error.issues[0]!.message);
  return parsed.data;
}

/** Aborted when the caller hangs up. */
function leaving(reply: FastifyReply): AbortSignal {
  const caller = new AbortController();
  reply.raw.on('close', () => caller.abort());
  return caller.signal;
}
