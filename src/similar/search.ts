import type { Link } from '../post/post.ts';
import type { PostText } from '../store/posts.ts';
import type { Store } from '../store/store.ts';
import { storedName } from './citations.ts';
import { IndexCache } from './index-cache.ts';
import { isSameForm } from './same-form.ts';
import { isSameSeries } from './same-series.ts';
import { candidates, type Probe, type Signals } from './signals.ts';
import { chanceOf, rankOf } from './weights.ts';

/** The least score of a link that is shown. See docs/similar-posts.md. */
export const CUT_OFF = { unasked: 0.75, asked: 0.25 };

export const MAX_LINKS = 3;

export interface Query extends Probe {
  text: PostText;
  collections: number[];
  /** The post's own key, if it belongs to the first of the collections. */
  ownKey?: string | undefined;
  /** Posts that its author knows already, from `citations`. */
  cited?: Set<string>;
  hasWeakTitle?: boolean;
  cutOff: number;
}

export interface Candidate {
  id: number;
  /** Whether it is of the tracker that "#12" refers to. */
  isHome: boolean;
  signals: Signals;
}

/** Finds similar posts by their vectors, their words and their dates. */
export class Search {
  readonly #store: Store;
  readonly #indexes: IndexCache;

  constructor(store: Store, embedder: string) {
    this.#store = store;
    this.#indexes = new IndexCache(store, embedder);
  }

  /** Best first. */
  async links(query: Query, count = MAX_LINKS): Promise<Link[]> {
    const ranked = (await this.candidates(query)).sort((a, b) => rankOf(b.signals) - rankOf(a.signals));
    const links: Link[] = [];
    const known = new Set(query.cited);
    for (const { id, isHome, signals } of ranked) {
      const post = this.#store.posts.byId(id);
      if (!post || known.has(storedName(post.url)) || (isHome && known.has(`#${post.key}`))) continue;
      if (
        isSameForm(query.text, post, query.hasWeakTitle ?? false) ||
        isSameSeries(query.text.title, post.title)
      )
        continue;
      // Two collections may hold the same post.
      known.add(storedName(post.url));
      // So that the scores are in the links' order, none is taken to be surer than the one above it.
      const score = Math.min(chanceOf(signals), links.at(-1)?.score ?? 1);
      if (score < query.cutOff) break;
      links.push({ title: post.title, url: post.url, state: post.state, score, similarity: signals.cosine });
      if (links.length === count) break;
    }
    return links;
  }

  async candidates(query: Query): Promise<Candidate[]> {
    const { collections, ownKey } = query;
    const found: Candidate[] = [];
    for (const collection of collections) {
      const isHome = collection === collections[0] && (ownKey !== undefined || collections.length === 1);
      const index = await this.#indexes.of(collection);
      const own = isHome && ownKey ? this.#store.posts.byKey(collection, ownKey) : undefined;
      // Else the post's own words would seem less rare than they were when it arrived.
      for (const { entry, signals } of index.without(own?.id, () => candidates(index, query)))
        found.push({ id: entry.id, isHome, signals });
    }
    return found;
  }

  /** Frees the memory of a collection that is gone. */
  forget(collection: number): void {
    this.#indexes.drop(collection);
  }
}
