import PQueue from 'p-queue';
import type { InferenceQueue } from '../inference/queue.ts';
import type { Content } from '../post/content.ts';
import type { Link, Listing, Place, Post } from '../post/post.ts';
import { readableContent, textToEmbed, toPostText } from '../similar/post-text.ts';
import { CUT_OFF, namedCollection, Search } from '../similar/search.ts';
import type { Store } from '../store/store.ts';
import { readPost } from './read-post.ts';

const EMBED_BATCH = 8;

export interface LinkRequest {
  title: string;
  content: Content;
  asked: boolean;
  collections: number[];
  ownKey?: string | undefined;
  cited: Set<string>;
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

  /** Stores the text at once, and returns the collection's id. `embedNewText` adds the vector. */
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

  /** A post is not found until this has reached it. What a kill leaves undone is still marked in the store. */
  embedNewText(): Promise<void> {
    const { posts } = this.#store;
    return this.#embedding.add(async () => {
      for (;;) {
        this.#stopped.throwIfAborted();
        const batch = posts.unembedded(EMBED_BATCH);
        if (batch.length === 0) return;
        const vectors = await this.#inference.embed(batch.map(textToEmbed), 'background');
        this.#stopped.throwIfAborted();
        for (const [i, post] of batch.entries()) {
          posts.setEmbedding(post, { embedder: this.#inference.embedder, vector: vectors[i]! });
        }
      }
    });
  }

  async links({ title, content, asked, ...scope }: LinkRequest): Promise<Link[]> {
    const text = toPostText(title, content);
    if (scope.collections.length === 0 || !textToEmbed(text)) return [];
    const who = asked ? 'asked' : 'unasked';
    const [vector] = await this.#inference.embed([textToEmbed(text)], who);
    return this.#search.links({ text, vector: vector!, ...scope, cutOff: CUT_OFF[who] });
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
