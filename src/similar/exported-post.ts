import { z } from 'zod';
import { readMarkdown } from '../post/markdown.ts';
import type { StoredPost } from '../store/posts.ts';
import { readableContent, toPostText } from './post-text.ts';

const ISSUE_PATH = /^\/([\w.-]+\/[\w.-]+)\/(?:issues|discussions)\/(\d+)$/;

const wholeNumber = z.union([z.int().positive(), z.string().regex(/^\d+$/)], 'expected a whole number');

/** An issue, a Stack Overflow question, or anything else that has a URL. */
export const exportedPost = z
  .object({
    title: z.string().trim().min(1, 'expected a title'),
    body: z.string().nullish(),
    url: z.url({ protocol: /^https?$/, error: 'expected an http or https URL' }).nullish(),
    repo: z
      .string()
      .regex(/^[\w.-]+\/[\w.-]+$/, 'expected owner/repo')
      .nullish(),
    number: wholeNumber.nullish(),
    id: z.unknown().optional(),
    created: z.string().nullish(),
    state: z.string().nullish(),
  })
  .refine(
    (row) => row.url || (row.repo ? row.number : wholeNumber.safeParse(row.id).success),
    'a row needs "repo" and "number", a Stack Overflow "id", or a "url"',
  );

export type ExportedPost = z.infer<typeof exportedPost>;

export function toStoredPost(row: ExportedPost, collectionName: string): StoredPost {
  const url = new URL(row.url ?? defaultUrl(row));
  const [, repo, number] = ISSUE_PATH.exec(url.pathname) ?? [];
  // A repository's own issues are keyed as its webhooks key them.
  const isOwnIssue = (row.repo ?? repo)?.toLowerCase() === collectionName.toLowerCase();
  const issueNumber = isOwnIssue ? (row.number ?? number) : undefined;
  return {
    ...toPostText(
      row.title,
      readableContent(() => readMarkdown(row.body ?? '')),
    ),
    key: String(issueNumber ?? url.href),
    url: url.href,
    authorId: null,
    state: row.state?.toLowerCase() || null,
    createdAt: Date.parse(row.created ?? '') || null,
    // Older than any webhook, so an export never undoes an edit.
    updatedAt: 0,
  };
}

function defaultUrl({ repo, number, id }: ExportedPost): string {
  return repo ? `https://github.com/${repo}/issues/${number}` : `https://stackoverflow.com/q/${id}`;
}
