import { codeOnly, InputError } from '../post/content.ts';
import { type PostRow, rowContent, rowKind } from '../post/post-row.ts';
import type { Model } from '../titles/model.ts';
import { declined, type Suggestion, suggestTitles } from '../titles/suggest.ts';
import type { SuggestOptions } from './suggest.ts';

/** One row's titles. A post that is declined gets none, and the reason, so that the rest of its file goes on. */
export async function rowTitles(model: Model, row: PostRow, options: SuggestOptions): Promise<Suggestion> {
  try {
    const content = options.codeOnly ? codeOnly(rowContent(row)) : rowContent(row);
    const request = { content, kind: options.kind ?? rowKind(row), count: options.k, seed: options.seed };
    return (await suggestTitles(model, [request], options))[0]!;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return declined(error.message);
  }
}
