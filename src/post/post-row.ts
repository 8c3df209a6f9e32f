import { z } from 'zod';
import { cleanText } from './clean-text.ts';
import type { Content, PostKind } from './content.ts';
import { readHtml } from './html.ts';
import { readMarkdown } from './markdown.ts';

const text = z.string().nullish();

/** A post in a row file: `{body}` in Markdown, or `{prose, code}`. */
export const postRow = z
  .object({
    body: text,
    prose: text,
    code: text,
    title: text,
    repo: text,
    language: text,
    tags: z.array(z.string()).nullish(),
    score: z.number().nullish(),
    accepted: z.unknown().optional(),
    closed: z.unknown().optional(),
  })
  .refine((row) => [row.body, row.prose, row.code].some((field) => field !== undefined), {
    error: 'a row needs "body", or "prose" and "code"',
  });
/** A Stack Exchange dump's rows have `html` instead. */
export type PostRow = z.infer<typeof postRow> & { html?: string | undefined };

export function rowContent({ body, html, prose, code }: PostRow): Content {
  if (html) return readHtml(html);
  if (body) return readMarkdown(body);
  return { prose: cleanText(prose ?? ''), code: code?.trim() ? [cleanText(code)] : [] };
}

export function rowKind(row: PostRow): PostKind {
  return row.repo ? 'issue' : 'question';
}
