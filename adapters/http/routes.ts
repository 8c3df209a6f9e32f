import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Bot } from '../../src/bot/bot.ts';
import { leaving } from './leaving.ts';
import { errors, suggestionRequest, suggestions, summaries, summaryRequest } from './schemas.ts';

/** The routes for programs. They need the token, if one is set. */
export function addRoutes(server: FastifyInstance, { desk, metrics: { registry } }: Bot): void {
  const typed = server.withTypeProvider<ZodTypeProvider>();
  typed.post(
    '/v1/suggestions',
    {
      schema: {
        operationId: 'suggest',
        summary: 'Titles and related posts for a post',
        body: suggestionRequest,
        response: { 200: suggestions, ...errors },
      },
    },
    async ({ body: { k, ...post } }, reply) => {
      const { links, ...titles } = await desk.suggest({ ...post, count: k }, leaving(reply));
      return { ...titles, similar: links };
    },
  );
  typed.post(
    '/v1/summaries',
    {
      schema: {
        operationId: 'summarize',
        summary: 'A sentence for each Java method',
        body: summaryRequest,
        response: { 200: summaries, ...errors },
      },
    },
    ({ body }, reply) => desk.summarize([body.code], body.class ?? '', leaving(reply)),
  );
  server.get(
    '/metrics',
    { schema: { operationId: 'metrics', summary: "Counters in Prometheus's text format" } },
    async (_request, reply) => reply.type(registry.contentType).send(await registry.metrics()),
  );
}
