/** What speaks for a post being the one that a query repeats. All of it is known when the query arrives. */
import type { Embedding } from '../store/embeddings.ts';
import type { Entry, PostIndex } from './post-index.ts';
import { hashOf, weightOf } from './terms.ts';

const CANDIDATES = 100;
const DAY_MS = 86_400_000;
/** Taken for the gap when a date is unknown. */
const USUAL_DAYS = 365;

export interface Signals {
  cosine: number;
  /** The root of the cosine of the two posts' words, where a word counts for less the more posts have it. */
  words: number;
  /** The share of the query's words, counted in that way, that the post has. */
  cover: number;
  /** 1 if they share a word that no other post has, such as an error code. */
  rare: number;
  /** The rest are logarithms: of the days between them plus a month, */
  days: number;
  /** of how many posts refer to it, */
  cited: number;
  /** and of how many words it has. */
  length: number;
}

export type Probe = Omit<Embedding, 'embedder'> & { createdAt: number | null };

/** The posts whose vectors are closest to the query's. */
export function candidates(index: PostIndex, probe: Probe): { entry: Entry; signals: Signals }[] {
  const rarity = (posts: number) => Math.log((index.size + 2) / (posts + 0.5));
  const wanted = new Map(
    Array.from(probe.terms, (term) => [hashOf(term), weightOf(term) * rarity(index.postsWith(hashOf(term)))]),
  );
  const length = Math.hypot(...wanted.values());
  const total = [...wanted.values()].reduce((sum, weight) => sum + weight, 0);

  return index.nearest(probe.vector, CANDIDATES).map(({ entry, cosine }) => {
    let [squares, product, covered, rare] = [0, 0, 0, 0];
    for (const term of entry.terms) {
      const posts = index.postsWith(hashOf(term));
      const weight = weightOf(term) * rarity(posts);
      squares += weight ** 2;
      const match = wanted.get(hashOf(term));
      if (match === undefined) continue;
      product += weight * match;
      covered += match;
      rare += 1 / posts;
    }
    const days =
      probe.createdAt && entry.createdAt ? Math.abs(probe.createdAt - entry.createdAt) / DAY_MS : USUAL_DAYS;
    const signals = {
      cosine: Math.min(cosine, 1),
      words: Math.sqrt(product / (length * Math.sqrt(squares) || 1)),
      cover: covered / (total || 1),
      rare: Math.sqrt(Math.min(rare, 1)),
      days: Math.log(30 + days),
      cited: Math.log1p(index.postsWith(entry.reference)),
      length: Math.log1p(entry.terms.length),
    };
    return { entry, signals };
  });
}
