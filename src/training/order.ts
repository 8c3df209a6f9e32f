import type { Random } from '../decoding/random.ts';
import { tally } from '../decoding/words.ts';
import type { PostRow } from '../post/post-row.ts';
import { shuffled } from './shuffle.ts';

/** A topic with more of a file's rows than this counts as if it had only so many. */
const TOPIC_SHARE = 0.015;
const MAX_SCORE = 5;

/**
 * Shuffles rows so that well-scored ones tend to come first and no topic fills the front. A run takes
 * as many as it has time for from there.
 */
export function orderRows(rows: PostRow[], random: Random): PostRow[] {
  const topics = (row: PostRow) => (row.repo ? [row.repo] : row.tags?.length ? row.tags : ['']);
  const sizes = tally(rows.flatMap(topics));
  function weight(row: PostRow): number {
    // The commonest tag is usually the language, which may be common; the next one is the subject.
    const [largest, next = largest!] = topics(row)
      .map((topic) => sizes.get(topic)!)
      .sort((a, b) => b - a);
    const score = Math.min(row.score ?? 0, MAX_SCORE);
    return (score < 0 ? 0.05 : 1 + 2 * score) * Math.min(1, (TOPIC_SHARE * rows.length) / next);
  }
  return shuffled(rows, random, weight);
}
