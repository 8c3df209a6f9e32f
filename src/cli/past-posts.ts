import { z } from 'zod';
import type { PastPost } from '../bot/replay.ts';
import { InputError } from '../post/content.ts';
import { readMarkdown } from '../post/markdown.ts';
import { readRows } from '../post/rows.ts';
import { readableContent } from '../similar/post-text.ts';
import { repoRows } from './repo-rows.ts';

const wholeNumber = z.int('expected a whole number');
const issueRow = z.object({
  repo: z.string('expected owner/repo'),
  number: wholeNumber,
  title: z.string('expected a title').nullable(),
  body: z.string().nullish(),
  created: z.string().nullish().catch(null),
  duplicateOf: wholeNumber.nullish().catch(null),
});

export type LabelledPost = PastPost & { duplicateOf: number | undefined };

/** The issues in a row file, or of an owner/repo. */
export async function* pastPosts(source: string): AsyncGenerator<LabelledPost> {
  let isEmpty = true;
  const rows: AsyncIterable<z.infer<typeof issueRow>> = repoRows(source) ?? readRows(source, issueRow);
  for await (const { repo, number, title, body, created, duplicateOf } of rows) {
    isEmpty = false;
    yield {
      repo,
      number,
      title: title ?? '',
      body: body ?? '',
      content: readableContent(() => readMarkdown(body ?? '')),
      createdAt: Date.parse(created ?? '') || null,
      duplicateOf: duplicateOf ?? undefined,
    };
  }
  if (isEmpty) throw new InputError(`${source} has no issues.`);
}
