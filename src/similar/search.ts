import { InputError } from '../post/content.ts';
import type { Link } from '../post/post.ts';
import { contentWords } from '../post/words.ts';
import type { PostText } from '../store/posts.ts';
import type { Store } from '../store/store.ts';
import { storedName } from './citations.ts';
import { dot } from './dot.ts';
import { VectorCache } from './vector-cache.ts';

/**
 * The least cosine of a link that is shown. Z-scores only order the links: some post tops every
 * collection, however unrelated, and in a small one no post can stand out. See docs/similar-posts.md.
 */
export const CUT_OFF = { unasked: 0.7, asked: 0.6 };

export const MAX_LINKS = 3;
const MAX_QUERY_WORDS = 48;
const EMBEDDING_WEIGHT = 2;

export interface Query {
  text: PostText;
  /** The unit vector of `textToEmbed(text)`. */
  vector: Float32Array;
  collections: number[];
  /** The post's own key, if it belongs to the first of the collections. */
  ownKey?: string | undefined;
  /** Posts that its author knows already, from `citations`. */
  cited?: Set<string>;
  cutOff: number;
}

/** Finds similar posts by their words and by their vectors. */
export class Search {
  readonly #store: Store;
  readonly #vectors: VectorCache;

  constructor(store: Store, embedder: string) {
    this.#store = store;
    this.#vectors = new VectorCache(store, embedder);
  }

  /** Best first. */
  links(query: Query, count = MAX_LINKS): Link[] {
    const candidates = this.#candidates(query);
    const wordScore = zScorer(candidates.map(({ bm25 }) => bm25));
    const vectorScore = zScorer(candidates.map(({ similarity }) => similarity));
    const ranked = candidates
      .filter(({ similarity }) => similarity >= query.cutOff)
      .map(({ id, isHome, bm25, similarity }) => ({
        id,
        isHome,
        similarity,
        score: wordScore(bm25) + EMBEDDING_WEIGHT * vectorScore(similarity),
      }))
      .sort((a, b) => b.score - a.score || a.id - b.id);

    const links: Link[] = [];
    const known = new Set(query.cited);
    for (const { id, isHome, score, similarity } of ranked) {
      const post = this.#store.posts.byId(id);
      if (!post || known.has(storedName(post.url)) || (isHome && known.has(`#${post.key}`))) continue;
      // Two collections may hold the same post.
      known.add(storedName(post.url));
      links.push({ title: post.title, url: post.url, state: post.state, score, similarity });
      if (links.length === count) break;
    }
    return links;
  }

  /** Frees the memory of a collection that is gone. */
  forget(collection: number): void {
    this.#vectors.drop(collection);
  }

  #candidates({ text, vector, collections, ownKey }: Query) {
    const { posts } = this.#store;
    const words = contentWords(`${text.title}\n${text.prose}\n${text.code}`).slice(0, MAX_QUERY_WORDS);
    const candidates: { id: number; isHome: boolean; bm25: number; similarity: number }[] = [];
    for (const collection of collections) {
      // The tracker that "#12" refers to.
      const isHome = collection === collections[0] && (ownKey !== undefined || collections.length === 1);
      const ownId = isHome && ownKey && posts.byKey(collection, ownKey)?.id;
      const matches = new Map(posts.matchWords(collection, words));
      for (const [id, other] of this.#vectors.of(collection)) {
        if (!other || id === ownId) continue;
        candidates.push({ id, isHome, bm25: matches.get(id) ?? 0, similarity: dot(vector, other) });
      }
    }
    return candidates;
  }
}

/** The id of a collection that a person named. */
export function namedCollection(store: Store, name: string): number {
  const collection = store.collections.byName(name);
  if (collection) return collection.id;
  throw unknownCollection(
    name,
    store.collections.all().map((known) => known.name),
  );
}

export function unknownCollection(name: string, known: string[]): InputError {
  const advice =
    known.length > 0 ? `the collections are ${known.join(', ')}` : '"titlesmith import" makes one';
  return new InputError(`There is no collection named ${JSON.stringify(name)}; ${advice}.`);
}

function zScorer(values: number[]): (value: number) => number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
  // Equal values can leave a deviation that is only rounding error.
  return (value) => (deviation > 1e-12 ? (value - mean) / deviation : 0);
}
