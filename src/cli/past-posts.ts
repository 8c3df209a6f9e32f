import { z } from 'zod';
import type { PastPost } from '../bot/replay.ts';
import { InputError } from '../post/content.ts';
import { readMarkdown } from '../post/markdown.ts';
import { readRows } from '../post/rows.ts';
import { topicAt } from '../post/topic-path.ts';
import { readableContent } from '../similar/post-text.ts';
import { repoRows } from './repo-rows.ts';

const wholeNumber = z.union(
  [z.int(), z.string().regex(/^\d+$/).transform(Number)],
  'expected a whole number',
);
const optional = z.string().nullish().catch(null);

/** Ours, or one of `gh issue list --json`, which has `createdAt`, and a `url` at most to tell its repository by. */
const issueRow = z.object({
  repo: z.string('expected owner/repo').nullish(),
  url: z.url().nullish().catch(null),
  number: wholeNumber,
  title: z.string('expected a title').nullable(),
  body: z.string().nullish(),
  created: optional,
  createdAt: optional,
  duplicateOf: wholeNumber.nullish().catch(null),
});

export type LabelledPost = PastPost & { duplicateOf: number | undefined };

/** The issues in a row file, or of an owner/repo. */
export async function* pastPosts(source: string): AsyncGenerator<LabelledPost> {
  let isEmpty = true;
  // `gh` lists the newest first.
  const rows: AsyncIterable<z.infer<typeof issueRow>> =
    repoRows(source) ?? readRows(source, issueRow, (a, b) => a.number - b.number);
  for await (const { repo, url, number, title, body, created, createdAt, duplicateOf } of rows) {
    isEmpty = false;
    yield {
      repo: repo ?? (url ? topicAt(new URL(url))?.repo : undefined) ?? '',
      number,
      title: title ?? '',
      body: body ?? '',
      content: readableContent(() => readMarkdown(body ?? '')),
      createdAt: Date.parse(created ?? createdAt ?? '') || null,
      duplicateOf: duplicateOf ?? undefined,
    };
  }
  if (isEmpty) throw new InputError(`${source} has no issues.`);
}
