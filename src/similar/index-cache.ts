import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Store } from '../store/store.ts';
import { PostIndex } from './post-index.ts';

/** Posts read between two turns of the event loop, so that loading a large collection holds up no event. */
const PAGE = 1000;

/** Keeps collections in memory, and reads only what has changed, in this process or another. */
export class IndexCache {
  readonly #cached = new Map<number, { index: PostIndex; changed: number; removed: number }>();

  constructor(
    private readonly store: Store,
    private readonly embedder: string,
  ) {}

  async of(collection: number): Promise<PostIndex> {
    const { collections, embeddings } = this.store;
    const cached = this.#cached.get(collection) ?? { index: new PostIndex(), changed: 0, removed: 0 };
    this.#cached.set(collection, cached);
    for (; ; await nextTurn()) {
      const page = embeddings.changedSince(collection, cached.changed, this.embedder, PAGE);
      for (const { id, revision, indexed } of page) {
        if (indexed) cached.index.put(indexed);
        else cached.index.remove(id);
        cached.changed = revision;
      }
      if (page.length < PAGE) break;
    }
    for (const { id, revision } of embeddings.removedSince(collection, cached.removed)) {
      cached.index.remove(id);
      cached.removed = revision;
    }
    if (collections.byId(collection)) return cached.index;
    this.drop(collection);
    return new PostIndex();
  }

  drop(collection: number): void {
    this.#cached.delete(collection);
  }
}
