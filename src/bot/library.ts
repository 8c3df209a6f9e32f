import PQueue from 'p-queue';
import type { InferenceQueue, Priority } from '../inference/queue.ts';
import type { Content } from '../post/content.ts';
import type { Link, Listing, Place, Post } from '../post/post.ts';
import { type Embedder, embedMissing, embedPosts } from '../similar/embed-posts.ts';
import { namedCollection } from '../similar/named-collection.ts';
import { readableContent, textToEmbed, toPostText } from '../similar/post-text.ts';
import { CUT_OFF, Search } from '../similar/search.ts';
import type { Store } from '../store/store.ts';
import { readPost } from './read-post.ts';

export interface LinkRequest {
  title: string;
  content: Content;
  asked: boolean;
  collections: number[];
  ownKey?: string | undefined;
  cited: Set<string>;
  createdAt: number | null;
  hasWeakTitle?: boolean;
}

/** What the operator lets be seen outside its own collection. */
export interface Sharing {
  /** Anyone who can reach the bot may be shown links from these. */
  publicCollections: string[];
  /** A post in `from` is also searched against `to`; never the other way. */
  linkedCollections: { from: string; to: string }[];
}

/** Keeps the collections in step with their places, and searches them. */
export class Library {
  readonly #store: Store;
  readonly #inference: InferenceQueue;
  readonly #search: Search;
  readonly #sharing: Sharing;
  readonly #stopped: AbortSignal;
  readonly #embedding = new PQueue({ concurrency: 1 });

  constructor(store: Store, inference: InferenceQueue, sharing: Sharing, stopped: AbortSignal) {
    this.#store = store;
    this.#inference = inference;
    this.#search = new Search(store, inference.embedder);
    this.#sharing = sharing;
    this.#stopped = stopped;
  }

  /** Looked up each time, since an import can make one while the bot runs. */
  publicCollections(): number[] {
    return this.#shareable(this.#sharing.publicCollections);
  }

  /** The collection, and then those that it is linked to. */
  seenFrom(collection: number): number[] {
    const linked = this.#sharing.linkedCollections
      .filter(({ from }) => this.#store.collections.byName(from)?.id === collection)
      .map(({ to }) => to);
    return [...new Set([collection, ...this.#shareable(linked)])];
  }

  named(name: string): number {
    return namedCollection(this.#store, name);
  }

  /** Stores the text at once, and returns the collection's id. `embedMissing` adds the vector. */
  put(post: Post, { place, ...facts }: Listing): number {
    const collection = this.#store.collections.ensureFor(place).id;
    const content = readableContent(() => readPost(post));
    this.#store.posts.put(collection, {
      ...facts,
      ...toPostText(post.title, content),
      authorId: post.authorId,
    });
    return collection;
  }

  remove({ place, key }: Listing): void {
    this.#store.posts.remove(this.#store.collections.ensureFor(place).id, key);
  }

  updatePlace(place: Place): void {
    if (this.#store.collections.byPlace(place)) this.#store.collections.ensureFor(place);
  }

  removePlace(place: Place): void {
    const collection = this.#store.collections.byPlace(place);
    if (collection) this.#removeCollection(collection.id);
  }

  removeTenant(tenant: string): void {
    for (const { id } of this.#store.collections.byTenant(tenant)) this.#removeCollection(id);
  }

  /**
   * Embeds what lacks a vector, in one collection or, more slowly, in all. A post is not found until then. What a kill
   * leaves undone is still marked in the store.
   */
  async embedMissing(collection?: number): Promise<void> {
    const embedder = this.#embedder(collection === undefined ? 'background' : 'unasked');
    const step = () => {
      this.#stopped.throwIfAborted();
      return embedMissing(this.#store, embedder, collection);
    };
    while (await this.#embedding.add(step, { priority: collection === undefined ? 0 : 1 }));
  }

  async links({ title, content, asked, ...scope }: LinkRequest): Promise<Link[]> {
    const text = toPostText(title, content);
    if (scope.collections.length === 0 || !textToEmbed(text)) return [];
    const who = asked ? 'asked' : 'unasked';
    const [embedding] = await embedPosts(this.#embedder(who), [text]);
    return this.#search.links({ ...embedding!, text, ...scope, cutOff: CUT_OFF[who] });
  }

  #embedder(priority: Priority): Embedder {
    return {
      name: this.#inference.embedder,
      embed: async (texts) => {
        const vectors = await this.#inference.embed(texts, priority);
        // The store may be closed by now.
        this.#stopped.throwIfAborted();
        return vectors;
      },
    };
  }

  #shareable(names: string[]): number[] {
    return names.flatMap((name) => this.#store.collections.publicByName(name)?.id ?? []);
  }

  #removeCollection(id: number): void {
    this.#store.transaction(() => {
      this.#store.ledger.withdrawCollection(id);
      this.#store.collections.remove(id);
    });
    this.#search.forget(id);
  }
}
