import type { Store } from '../store/store.ts';

/** By post id; null for a post that this embedder has not embedded. */
type Vectors = Map<number, Float32Array | null>;

/** Keeps collections' vectors in memory, and reads only what has changed, in this process or another. */
export class VectorCache {
  readonly #store: Store;
  readonly #embedder: string;
  readonly #cached = new Map<number, { revision: number; vectors: Vectors }>();

  constructor(store: Store, embedder: string) {
    this.#store = store;
    this.#embedder = embedder;
  }

  of(collection: number): Vectors {
    const { collections, posts } = this.#store;
    const revision = collections.byId(collection)?.revision;
    if (revision === undefined) {
      this.drop(collection);
      return new Map();
    }
    const cached = this.#cached.get(collection) ?? { revision: 0, vectors: new Map() };
    if (cached.revision === revision) return cached.vectors;

    let { vectors } = cached;
    for (const [id, vector] of posts.vectorsSince(collection, cached.revision, this.#embedder)) {
      vectors.set(id, vector);
    }
    // Ids are never reused, so a surplus means that posts were removed.
    if (vectors.size > posts.count(collection)) {
      vectors = new Map(posts.vectorsSince(collection, 0, this.#embedder));
    }
    this.#cached.set(collection, { revision, vectors });
    return vectors;
  }

  drop(collection: number): void {
    this.#cached.delete(collection);
  }
}
