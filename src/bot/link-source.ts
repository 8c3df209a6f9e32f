import type { InferenceQueue } from '../inference/queue.ts';
import type { Link } from '../post/post.ts';
import { postName } from '../similar/citations.ts';
import { dot } from '../similar/dot.ts';
import { CUT_OFF, MAX_LINKS } from '../similar/search.ts';
import { type Log, messageOf } from './log.ts';

/** Of labelled pairs whose titles have this cosine, about two in three were related. */
const LEAST_COSINE = 0.83;

export type FoundPost = Omit<Link, 'score' | 'similarity'>;

/** A search that someone else runs. It is only ever given a suggested title, never the post. */
export interface LinkSource {
  search(title: string): Promise<FoundPost[]>;
}

interface Means {
  linkSource?: LinkSource | undefined;
  inference: InferenceQueue;
  log: Log;
}

/** Fills the places that `links` leave free. If the source fails, they stay free. */
export async function withOutsideLinks(
  links: Link[],
  titles: string[],
  cited: Set<string>,
  { linkSource, inference, log }: Means,
): Promise<Link[]> {
  if (!linkSource || titles.length === 0 || links.length >= MAX_LINKS) return links;
  try {
    const known = new Set([...cited, ...links.map(({ url }) => postName(url))]);
    const found = (await linkSource.search(titles[0]!)).filter(({ url }) => !known.has(postName(url)));
    if (found.length === 0) return links;
    const [own, ...vectors] = await inference.embed(
      [titles[0]!, ...found.map(({ title }) => title)],
      'asked',
    );
    // A search always finds something.
    const related = found
      .map((post, i) => ({ post, similarity: dot(own!, vectors[i]!) }))
      .filter(({ similarity }) => similarity >= LEAST_COSINE)
      .sort((a, b) => b.similarity - a.similarity)
      // With only a title to go by, they come last and get the lowest score that is shown.
      .map(({ post, similarity }) => ({ ...post, score: CUT_OFF.asked, similarity }));
    return [...links, ...related].slice(0, MAX_LINKS);
  } catch (error) {
    log.warn({ error: messageOf(error) }, 'Went without the outside search');
    return links;
  }
}
