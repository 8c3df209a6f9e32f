/** The web page in web/, and the routes that only it uses. */
import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import MarkdownIt from 'markdown-it';
import { z } from 'zod';
import type { Bot } from '../../src/bot/bot.ts';
import { EXAMPLES } from '../../src/bot/desk.ts';
import { javaIn } from '../../src/bot/java-in-post.ts';
import { withDistinctNames } from '../../src/bot/summaries.ts';
import { packageFile } from '../../src/post/package-file.ts';
import type { Reply } from '../../src/post/post.ts';
import type { Answer, Example, Status } from '../../web/protocol.ts';
import { leaving } from './leaving.ts';
import { suggestionRequest } from './schemas.ts';

export interface PageOptions {
  /** Each platform's Markdown for a reply. */
  renderers: Record<keyof Answer['previews'], (reply: Reply) => string>;
  progress(): Status['progress'];
}

const FILES = {
  '/': ['web/index.html', 'text/html'],
  '/page/style.css': ['web/style.css', 'text/css'],
  '/page/main.js': ['dist/web/main.js', 'text/javascript'],
  '/page/answer.js': ['dist/web/answer.js', 'text/javascript'],
} as const;
const POLICY =
  "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const EXAMPLE_FILES = [
  { name: 'A question', file: 'post.md', kind: 'question', wants: 'titles' },
  { name: 'A bug report', file: 'issue.md', kind: 'issue', wants: 'titles' },
  { name: 'A Java class', file: 'Inventory.java', kind: 'question', wants: 'summaries' },
] as const;
const NOT_IN_THE_API = { hide: true };

/** These hold nothing of this server's, so that the page can load and then ask for the token. */
export function addPageFiles(server: FastifyInstance): void {
  for (const [route, [path, type]] of Object.entries(FILES)) {
    server.get(route, { schema: NOT_IN_THE_API }, async (_request, reply) =>
      reply
        .type(`${type}; charset=utf-8`)
        .header('content-security-policy', POLICY)
        .send(await readFile(packageFile(path))),
    );
  }
  server.get(
    '/page/examples',
    { schema: NOT_IN_THE_API },
    (): Promise<Example[]> =>
      Promise.all(
        EXAMPLE_FILES.map(async ({ file, ...rest }) => ({
          ...rest,
          body: await readFile(packageFile(`examples/${file}`), 'utf8'),
        })),
      ),
  );
}

export function addPageRoutes(server: FastifyInstance, bot: Bot, { renderers, progress }: PageOptions): void {
  server.get(
    '/page/status',
    { schema: NOT_IN_THE_API },
    (): Status => ({ ready: bot.ready, progress: progress(), collections: bot.library.names() }),
  );

  const request = suggestionRequest.extend({ wants: z.enum(['titles', 'summaries']) });
  async function replyTo(
    { body, wants, kind, collection }: z.infer<typeof request>,
    left: AbortSignal,
  ): Promise<Reply> {
    if (wants === 'summaries')
      return {
        titles: [],
        links: [],
        ...withDistinctNames(await bot.desk.summarize(javaIn({ body, markup: 'markdown' }), '', left)),
      };
    const { titles, links, declined } = await bot.desk.suggest(
      { body, kind, collection: collection ?? EXAMPLES },
      left,
    );
    return { titles: titles.map(({ text }) => text), links, notice: declined };
  }
  const [github, discord] = [new MarkdownIt({ html: true }), new MarkdownIt({ breaks: true })];
  server
    .withTypeProvider<ZodTypeProvider>()
    .post(
      '/page/answer',
      { schema: { ...NOT_IN_THE_API, body: request } },
      async ({ body }, response): Promise<Answer> => {
        const reply = await replyTo(body, leaving(response));
        return {
          ...reply,
          previews: {
            github: github.render(renderers.github(reply)),
            discord: discord.render(renderers.discord(reply)),
          },
        };
      },
    );
}
