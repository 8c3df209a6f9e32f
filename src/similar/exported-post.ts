import { z } from 'zod';
import { rowContent } from '../post/post-row.ts';
import { topicAt } from '../post/topic-path.ts';
import type { StoredPost } from '../store/posts.ts';
import { readableContent, toPostText } from './post-text.ts';

const REPO = /^[\w.-]+\/[\w.-]+$/;
const wholeNumber = z.union([z.int().positive(), z.string().regex(/^\d+$/)], 'expected a whole number');

/** A row to import: an issue, a Stack Overflow question, or anything else that has a URL. */
export const exportedPost = z.object({
  title: z.string('expected a title').nullable(),
  body: z.string().nullish(),
  url: z.url({ protocol: /^https?$/, error: 'expected an http or https URL' }).nullish(),
  repo: z.string().regex(REPO, 'expected owner/repo').nullish(),
  number: wholeNumber.nullish(),
  id: z.unknown().optional(),
  created: z.string().nullish(),
  // As `gh issue list` and GitHub's REST API name them. In the latter, `url` is no web page.
  createdAt: z.string().nullish().catch(null),
  created_at: z.string().nullish().catch(null),
  html_url: z
    .url({ protocol: /^https?$/ })
    .nullish()
    .catch(null),
  state: z.string().nullish(),
});

/** A Stack Exchange dump's rows have `html` for a body, and an author. */
export type ExportedPost = z.infer<typeof exportedPost> & {
  html?: string | undefined;
  authorId?: string | undefined;
};

/** Undefined for a row that cannot be shown as a link; real exports have some. */
export function toStoredPost(row: ExportedPost, collectionName: string): StoredPost | undefined {
  const link = row.html_url ?? row.url ?? defaultUrl(row, collectionName);
  if (!link || !row.title?.trim()) return undefined;
  const url = new URL(link);
  const { repo, number } = topicAt(url) ?? {};
  // A repository's own issues are keyed as its webhooks key them.
  const isOwnIssue = (row.repo ?? repo)?.toLowerCase() === collectionName.toLowerCase();
  const issueNumber = isOwnIssue ? (row.number ?? number) : undefined;
  const content = readableContent(() => rowContent(row));
  return {
    ...toPostText(row.title, content),
    key: String(issueNumber ?? url.href),
    url: url.href,
    authorId: row.authorId ?? null,
    state: row.state?.toLowerCase() || null,
    createdAt: Date.parse(row.created ?? row.createdAt ?? row.created_at ?? '') || null,
    // Older than any webhook, so an export never undoes an edit.
    updatedAt: 0,
  };
}

function defaultUrl({ repo, number, id }: ExportedPost, collectionName: string): string | undefined {
  // `gh issue list` does not say whose issues they are.
  const name = repo ?? collectionName;
  if (number && REPO.test(name)) return `https://github.com/${name}/issues/${number}`;
  return !repo && wholeNumber.safeParse(id).success ? `https://stackoverflow.com/q/${id}` : undefined;
}
