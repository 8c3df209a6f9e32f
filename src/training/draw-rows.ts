import type { Random } from '../decoding/random.ts';
import type { PostRow } from '../post/post-row.ts';

const PAPER_LANGUAGES = new Set(['python', 'c#', 'java', 'javascript', 'php', 'c', 'ruby', 'go']);

/** The M3NSCT5 paper's posts: open, with code, an accepted answer and two votes. What a row does not say passes. */
export function passesPaperFilters({ closed, accepted, score, tags, html }: PostRow): boolean {
  const isInLanguage = !tags?.length || tags.some((tag) => PAPER_LANGUAGES.has(tag));
  return (
    closed !== true &&
    accepted !== false &&
    (score ?? 2) > 1 &&
    isInLanguage &&
    (html?.includes('<pre') ?? true)
  );
}

/** At most `size` of the rows that are `wanted`, each as likely as any other: a dump does not fit in memory. */
export async function drawRows(
  rows: AsyncIterable<PostRow>,
  size: number,
  random: Random,
  wanted: (row: PostRow) => boolean = () => true,
): Promise<PostRow[]> {
  const drawn: PostRow[] = [];
  let seen = 0;
  for await (const row of rows) {
    if (!wanted(row)) continue;
    const place = seen < size ? seen : Math.floor(random() * (seen + 1));
    // A copy, since a parser's substring keeps the whole chunk that it came from alive.
    if (place < size) drawn[place] = structuredClone(row);
    seen++;
  }
  return drawn;
}
