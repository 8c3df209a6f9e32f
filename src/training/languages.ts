import { tally } from '../decoding/words.ts';
import { foreignLanguage } from '../post/language.ts';
import { type PostRow, rowContent } from '../post/post-row.ts';

const SAMPLED_POSTS = 1000;
const MIN_SHARE = 0.05;

/** The languages that a model knows once it has learned from `rows`. */
export function languagesAfter(rows: PostRow[], known = ['eng']): string[] {
  const sampled = rows.slice(0, SAMPLED_POSTS);
  const counts = tally(sampled.flatMap((row) => foreignLanguage(rowContent(row).prose, known) ?? []));
  return [...known, ...[...counts.keys()].filter((code) => counts.get(code)! >= MIN_SHARE * sampled.length)];
}
