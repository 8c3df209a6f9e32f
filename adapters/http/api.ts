import bearerAuth from '@fastify/bearer-auth';
import swagger from '@fastify/swagger';
import { type FastifyError, type FastifyInstance, fastify } from 'fastify';
import { jsonSchemaTransform, serializerCompiler, validatorCompiler } from 'fastify-type-provider-zod';
import type { Bot } from '../../src/bot/bot.ts';
import type { Log } from '../../src/bot/log.ts';
import { BODY_LIMIT, sendError } from './errors.ts';
import { isLoopback } from './loopback.ts';
import { addPageFiles, addPageRoutes, type PageOptions } from './page.ts';
import { addRoutes } from './routes.ts';
import { health } from './schemas.ts';

const REQUEST_TIMEOUT_MS = 30_000;

/** The HTTP API and the web page, not yet listening. Without a token it serves only callers on this machine. */
export function createApi(
  bot: Bot,
  options: PageOptions & { token: string | undefined },
  log: Log,
): FastifyInstance {
  const { token } = options;
  const api = fastify({ bodyLimit: BODY_LIMIT, requestTimeout: REQUEST_TIMEOUT_MS });
  api.setValidatorCompiler(validatorCompiler).setSerializerCompiler(serializerCompiler);
  // Any web page may send text/plain to a local port without asking.
  api.removeContentTypeParser('text/plain');

  if (!token) {
    // A web page can also point its own name at 127.0.0.1, and then read the answers.
    api.addHook('onRequest', async (request, reply) => {
      if (isLoopback(request.hostname)) return;
      return reply.code(403).send({ error: 'Call this API as localhost, or set TITLESMITH_API_TOKEN.' });
    });
  }

  api.register(swagger, {
    transform: jsonSchemaTransform,
    openapi: {
      openapi: '3.1.0',
      info: { title: 'Titlesmith', version: '1' },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: token ? [{ token: [] }] : [],
    },
  });
  api.register(async (open) => {
    const response = {
      200: health.describe('A worker has its models loaded.'),
      503: health.describe('None has yet.'),
    };
    open.get(
      '/healthz',
      { schema: { operationId: 'health', summary: 'Whether it can answer', security: [], response } },
      (_request, reply) =>
        bot.ready ? reply.send({ status: 'ready' }) : reply.code(503).send({ status: 'not ready' }),
    );
    open.get('/openapi.json', { schema: { hide: true } }, () => api.swagger());
    addPageFiles(open);
  });
  api.register(async (guarded) => {
    const errorResponse = () => ({ error: 'Send the API token as "Authorization: Bearer TOKEN".' });
    if (token) await guarded.register(bearerAuth, { keys: [token], errorResponse });
    addRoutes(guarded, bot);
    addPageRoutes(guarded, bot, options);
  });

  api.setNotFoundHandler((_request, reply) =>
    reply.code(404).send({ error: 'There is no such route; GET /openapi.json lists them.' }),
  );
  return api.setErrorHandler((error: FastifyError, _request, reply) => sendError(error, reply, log));
}
