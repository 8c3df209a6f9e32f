/** These check each request and answer, and make the OpenAPI description. */
import { z } from 'zod';
import { MAX_SUMMARIES } from '../../src/bot/desk.ts';
import { MAX_TITLES, TITLE_COUNT } from '../../src/bot/policy.ts';

const COUNT_ADVICE = `"k" must be a whole number from 1 to ${MAX_TITLES}.`;

export const suggestionRequest = z.object(
  {
    body: z.string('"body" must be the text of the post.').describe('Markdown or bare code.'),
    kind: z
      .enum(['question', 'issue'], '"kind" must be "question" or "issue".')
      .default('question')
      .describe('They are titled in different styles.'),
    k: z
      .int(COUNT_ADVICE)
      .min(1, COUNT_ADVICE)
      .max(MAX_TITLES, COUNT_ADVICE)
      .default(TITLE_COUNT)
      .describe('The most titles to give.'),
    collection: z
      .string('"collection" must be the name of a collection.')
      .optional()
      .describe('Where to search. Without it, the public collections.'),
  },
  'Send a JSON object such as {"body":"the post"}.',
);

const link = z.object({
  title: z.string(),
  url: z.string(),
  state: z.string().nullable(),
  score: z.number().describe('From 0 to 1: how likely it is to be related.'),
  similarity: z.number().describe("The cosine of the two posts' embeddings."),
  credit: z
    .object({ source: z.string(), author: z.string(), authorUrl: z.string().optional() })
    .optional()
    .describe('It must be shown with the link.'),
});

export const suggestions = z
  .object({
    titles: z.array(z.object({ text: z.string() })),
    similar: z.array(link),
    declined: z.string().optional().describe('Why there are no titles.'),
  })
  .describe('Both lists, best first.');

export const summaryRequest = z.object(
  {
    code: z.string('"code" must be a Java method or class.').describe('A Java method or class.'),
    class: z
      .string('"class" must be the source of the class that the method is from.')
      .nullish()
      .describe('For a method, the source of its class.'),
  },
  'Send a JSON object such as {"code":"int size() { return count; }"}.',
);

export const summaries = z
  .object({
    summaries: z.array(z.object({ name: z.string(), line: z.int(), summary: z.string() })),
    omitted: z.int().describe(`How many methods came after the first ${MAX_SUMMARIES}.`),
  })
  .describe('A sentence for each method, in their order.');

export const health = z.object({ status: z.enum(['ready', 'not ready']) });

const error = z.object({ error: z.string() });
export const errors = {
  '4xx': error.describe('The request is at fault, and one sentence says how.'),
  '5xx': error.describe('A fault of the server; with 503, the queue is full.'),
};
