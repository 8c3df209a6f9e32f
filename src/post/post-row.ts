import { z } from 'zod';
import type { Content, PostKind } from './content.ts';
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
  })
  .refine((row) => [row.body, row.prose, row.code].some((field) => field !== undefined), {
    error: 'a row needs "body", or "prose" and "code"',
  });
export type PostRow = z.infer<typeof postRow>;

export function rowContent({ body, prose, code }: PostRow): Content {
  if (body) return readMarkdown(body);
  return { prose: prose ?? '', code: code?.trim() ? [code] : [] };
}

export function rowKind(row: PostRow): PostKind {
  return row.repo ? 'issue' : 'question';
}
