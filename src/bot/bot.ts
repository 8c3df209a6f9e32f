import { setMaxListeners } from 'node:events';
import type { InferenceQueue, Titles } from '../inference/queue.ts';
import { type PostKind, requireContent } from '../post/content.ts';
import { readMarkdown } from '../post/markdown.ts';
import type { Link, Listing, Place, Post } from '../post/post.ts';
import { citations } from '../similar/citations.ts';
import type { Store } from '../store/store.ts';
import { Library, type Sharing } from './library.ts';
import { type LinkSource, withOutsideLinks } from './link-source.ts';
import { type Log, messageOf } from './log.ts';
import { decide, type Mode, TITLE_COUNT } from './manners.ts';
import type { Outlet } from './outlet.ts';
import { Replier } from './replier.ts';
import { TitleJudge } from './title-judge.ts';

export { BusyError } from '../inference/queue.ts';

export interface BotOptions extends Sharing {
  store: Store;
  inference: InferenceQueue;
  log: Log;
  mode: Mode;
  /** Searched along with the public collections. */
  linkSource?: LinkSource | undefined;
  firstRetryMs?: number;
}

export interface SuggestionRequest {
  /** Markdown or bare code. */
  body: string;
  kind: PostKind;
  count?: number | undefined;
  /** Without one, the public collections are searched. */
  collection?: string | undefined;
  /** Aborted when the caller stops waiting. */
  left?: AbortSignal;
}

export type ListedPost = Post & { listing: Listing };

/** What adapters talk to. When a method that takes an event returns, the event is safe in the store. */
export class Bot {
  readonly #options: BotOptions;
  readonly #library: Library;
  readonly #replier: Replier;
  readonly #outlets = new Map<string, Outlet>();
  readonly #stop = new AbortController();

  constructor(options: BotOptions) {
    const { store, inference, log, mode, linkSource, firstRetryMs = 2000 } = options;
    const stopped = this.#stop.signal;
    // Every post that waits for a retry listens to it.
    setMaxListeners(0, stopped);
    const library = new Library(store, inference, options, stopped);
    this.#options = options;
    this.#library = library;
    const judge = new TitleJudge((texts) => inference.embed(texts, 'unasked'));
    this.#replier = new Replier({
      ledger: store.ledger,
      decide: (entry) => decide(entry, { inference, library, judge, linkSource, mode, log, stopped }),
      log,
      firstRetryMs,
      stopped,
    });
    this.#embedNewText();
  }

  get ready(): boolean {
    return this.#options.inference.ready;
  }

  /** Starts answering a platform's posts, beginning with those left from before. Call it once a platform. */
  connect(platform: string, outlet: Outlet): void {
    this.#outlets.set(platform, outlet);
    for (const name of this.#options.store.ledger.unfinished(platform)) void this.#replier.run(name, outlet);
  }

  /** Takes a new post, which may draw a reply. A post that it has had before changes nothing. */
  receive(post: Post): void {
    const { store } = this.#options;
    const isNew = store.transaction(() => {
      if (store.ledger.has(post)) return false;
      const collection = post.listing ? this.#library.put(post, post.listing) : null;
      if (collection !== null && store.posts.wasRemoved(collection, post.listing!.key)) return false;
      store.ledger.add(post, collection);
      return true;
    });
    if (!isNew) return;
    if (post.listing) this.#embedNewText();
    const outlet = this.#outlets.get(post.platform);
    if (outlet) void this.#replier.run(post, outlet);
  }

  /** Brings a post's collection up to date. It draws no reply. */
  update(post: ListedPost): void {
    const { store } = this.#options;
    store.transaction(() => {
      this.#library.put(post, post.listing);
      const waiting = store.ledger.entry(post)?.post.listing;
      if (waiting && waiting.updatedAt <= post.listing.updatedAt) store.ledger.revise(post);
    });
    this.#embedNewText();
  }

  remove(post: ListedPost): void {
    const { store } = this.#options;
    store.transaction(() => {
      this.#library.remove(post.listing);
      store.ledger.finish(post, 'withdrawn');
    });
  }

  /** Follows a change of name or visibility. */
  updatePlace(place: Place): void {
    this.#library.updatePlace(place);
  }

  removePlace(place: Place): void {
    this.#library.removePlace(place);
  }

  removeTenant(tenant: string): void {
    this.#library.removeTenant(tenant);
  }

  /** Answers a caller who is waiting, and stores nothing. Rejects with InputError or BusyError, or on a fault. */
  async suggest(request: SuggestionRequest): Promise<Titles & { links: Link[] }> {
    const { body, kind, count = TITLE_COUNT, collection, left } = request;
    const library = this.#library;
    const content = readMarkdown(body);
    requireContent(content);
    const collections = collection === undefined ? library.publicCollections() : [library.named(collection)];
    const cited = citations(body, content.prose);
    const links = await library.links({
      title: '',
      content,
      asked: true,
      collections,
      cited,
      createdAt: Date.now(),
    });
    const answer = await this.#options.inference.titles({ content, kind, count }, 'asked', left);
    if (collection !== undefined) return { ...answer, links };
    const titles = answer.titles.map(({ text }) => text);
    return { ...answer, links: await withOutsideLinks(links, titles, cited, this.#options) };
  }

  /** Waits for replies that are on their way out. The others stay in the ledger for the next start. */
  async stop(): Promise<void> {
    this.#stop.abort();
    this.#outlets.clear();
    await this.#replier.sent();
  }

  #embedNewText(): void {
    this.#library.embedMissing().catch((error) => {
      if (this.#stop.signal.aborted) return;
      this.#options.log.warn(
        { error: messageOf(error) },
        'Could not embed new posts; the next event tries again',
      );
    });
  }
}
