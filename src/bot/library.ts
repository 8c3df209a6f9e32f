import PQueue from 'p-queue';
import type { InferenceQueue, Priority } from '../inference/queue.ts';
import type { Content } from '../post/content.ts';
import type { Link, Listing, Post } from '../post/post.ts';
import { type Embedder, embedMissing, embedPosts, untilEmbedded } from '../similar/embed-posts.ts';
import { namedCollection } from '../similar/named-collection.ts';
import { readableContent, textToEmbed, toPostText } from '../similar/post-text.ts';
import { type Query, Search } from '../similar/search.ts';
import { hasSameText, type PostText } from '../store/posts.ts';
import type { Store } from '../store/store.ts';
import type { Policy } from './policy.ts';
import { readPost } from './read-post.ts';

type Scope = Pick<Query, 'collections' | 'ownKey'>;

export interface LinkRequest extends Scope {
  title: string;
  content: Content;
  asked: boolean;
  cited: Set<string>;
  createdAt: number | null;
  hasWeakTitle?: boolean;
  cutOff: number;
  count: number;
}

interface Stored {
  collection: number;
  isEdited: boolean;
  /** The post's present text, if an edit arrived before this version did. */
  later: PostText | undefined;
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

  /** What a post is searched against: its home first, if it has one. */
  scope(collection: number | null, key: string | undefined, policy: Policy): Scope {
    const { collections } = this.#store;
    const idOf = (placeId: string) => collections.byPlaceId(placeId)?.id ?? [];
    const home = collection ?? (policy.home && collections.byPlaceId(policy.home.placeId)?.id);
    const linkedByOperator = this.#sharing.linkedCollections
      .filter(({ from }) => home !== undefined && collections.byName(from)?.id === home)
      .map(({ to }) => to);
    const all = [
      home ?? [],
      (policy.places ?? []).flatMap(idOf),
      this.#shareable([
        ...linkedByOperator,
        ...(policy.linked ?? []).filter((name) => this.isLinkable(name)),
      ]),
      (policy.searchesPublic ?? (collection === null && !policy.home)) ? this.publicCollections() : [],
    ];
    return { collections: [...new Set(all.flat())], ownKey: home ? (key ?? policy.home?.key) : undefined };
  }

  /** Whether anyone may link to it: its platform or the operator must call it public, which an import alone does not. */
  isLinkable(name: string): boolean {
    const found = this.#store.collections.publicByName(name);
    return found !== undefined && (found.placeId !== null || this.publicCollections().includes(found.id));
  }

  names(): string[] {
    return this.#store.collections.all().map(({ name }) => name);
  }

  named(name: string): number {
    return namedCollection(this.#store, name);
  }

  /** Stores the text at once, unless the post was removed for good. `embedMissing` adds the vector. */
  put(post: Post, { place, ...facts }: Listing): Stored | undefined {
    const { collections, posts } = this.#store;
    const collection = collections.ensureFor(place).id;
    if (posts.wasRemoved(collection, facts.key)) return undefined;
    const text = toPostText(
      post.title,
      readableContent(() => readPost(post)),
    );
    const old = posts.byKey(collection, facts.key);
    const result = posts.put(collection, { ...facts, ...text, authorId: post.authorId });
    const differs = old !== undefined && !hasSameText(old, text);
    return {
      collection,
      isEdited: differs && result === 'changed',
      later: differs && result === 'unchanged' ? old : undefined,
    };
  }

  remove(placeId: string, key: string): void {
    const collection = this.#store.collections.byPlaceId(placeId);
    if (collection) this.#store.posts.remove(collection.id, key);
  }

  /** Frees the memory of a collection that is gone. */
  forget(collection: number): void {
    this.#search.forget(collection);
  }

  /**
   * Embeds what lacks a vector, in one collection or, more slowly, in all. A post is not found until then. What a kill
   * leaves undone is still marked in the store.
   */
  async embedMissing(collection?: number, onProgress?: (done: number) => void): Promise<void> {
    const embedder = this.#embedder(collection === undefined ? 'background' : 'unasked');
    const step = () => {
      this.#stopped.throwIfAborted();
      return embedMissing(this.#store, embedder, collection);
    };
    const priority = collection === undefined ? 0 : 1;
    await untilEmbedded(() => this.#embedding.add(step, { priority }), onProgress);
  }

  async links({ title, content, asked, count, ...scope }: LinkRequest): Promise<Link[]> {
    const text = toPostText(title, content);
    if (scope.collections.length === 0 || !textToEmbed(text)) return [];
    const [embedding] = await embedPosts(this.#embedder(asked ? 'asked' : 'unasked'), [text]);
    return this.#search.links({ ...embedding!, text, ...scope }, count);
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
}
