import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { InferenceQueue } from '../inference/queue.ts';
import { codeBlock } from '../post/markdown.ts';
import type { Listing, Post } from '../post/post.ts';
import type { PostName } from '../store/ledger.ts';
import type { Notes } from '../store/notes.ts';
import type { PostText } from '../store/posts.ts';
import type { Store } from '../store/store.ts';
import { Desk } from './desk.ts';
import { type Admission, Gate } from './gate.ts';
import { Library, type Sharing } from './library.ts';
import type { LinkSource } from './link-source.ts';
import { type Log, messageOf } from './log.ts';
import { decide, type Means } from './manners.ts';
import { Metrics } from './metrics.ts';
import type { Outlet } from './outlet.ts';
import { Places } from './places.ts';
import type { Mode } from './policy.ts';
import { Replier } from './replier.ts';
import { TitleJudge } from './title-judge.ts';

export { BusyError } from '../inference/queue.ts';

const SWEEP_MS = 60_000;
const DAY_MS = 24 * 60 * 60_000;
const SPARE_TITLES_KEPT_MS = 7 * DAY_MS;
/** Far longer than any platform repeats an event. */
const ROWS_KEPT_MS = 30 * DAY_MS;

export interface BotOptions extends Sharing, Admission {
  store: Store;
  inference: InferenceQueue;
  log: Log;
  mode: Mode;
  linkSource?: LinkSource | undefined;
  /** Whether the link source is searched along with the public collections, where no server says otherwise. */
  searchesOutside?: boolean;
  firstRetryMs?: number;
}

export type ListedPost = Post & { listing: Listing };

/** What adapters talk to. When a method that takes an event returns, the event is safe in the store. */
export class Bot {
  readonly desk: Desk;
  readonly gate: Gate;
  readonly places: Places;
  readonly library: Library;
  readonly notes: Notes;
  readonly metrics: Metrics;
  readonly defaults: Means['defaults'];
  readonly stopped: AbortSignal;
  readonly #store: Store;
  readonly #means: Means;
  readonly #replier: Replier;
  readonly #outlets = new Map<string, Outlet>();
  readonly #stop = new AbortController();
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_MS).unref();
  #isEmbedding = false;
  #prunedAt = 0;

  constructor(options: BotOptions) {
    const { store, inference, log, mode, linkSource, searchesOutside = false, firstRetryMs = 2000 } = options;
    const stopped = this.#stop.signal;
    // Every post that waits for a retry listens to it.
    setMaxListeners(0, stopped);
    const library = new Library(store, inference, options, stopped);
    const judge = new TitleJudge((texts) => inference.embed(texts, 'unasked'));
    this.gate = new Gate(options);
    this.places = new Places(store, (collection) => library.forget(collection));
    this.library = library;
    this.notes = store.notes;
    this.metrics = new Metrics(inference);
    this.defaults = { mode, searchesOutside };
    this.stopped = stopped;
    this.#store = store;
    this.#means = { inference, library, judge, linkSource, defaults: this.defaults, log, stopped };
    this.desk = new Desk(this.#means);
    this.#replier = new Replier({
      ledger: store.ledger,
      // So that a post is searched against all those before it.
      prepare: async ({ collection }) => (collection === null ? undefined : library.embedMissing(collection)),
      decide: (entry, outlet) => decide(entry, outlet, this.#means),
      log,
      metrics: this.metrics,
      firstRetryMs,
      stopped,
    });
    this.#sweep();
  }

  get ready(): boolean {
    return this.#means.inference.ready;
  }

  /** Starts answering a platform's posts, beginning with those left from before. Call it once a platform. */
  connect(platform: string, outlet: Outlet): void {
    this.#outlets.set(platform, outlet);
    this.#sweep();
  }

  /**
   * Takes a new post, which may draw a reply. A post that it has had before changes nothing. `replyId` is a reply that
   * the post has already, though the ledger does not know it.
   */
  receive(post: Post, replyId?: string): void {
    const { ledger } = this.#store;
    this.#store.transaction(() => {
      if (ledger.has(post)) return;
      const stored = this.#put(post);
      if (post.listing && !stored && !post.asked) return;
      const refusal = this.gate.refusal(post);
      const present = stored?.later ? withText(post, stored.later) : post;
      ledger.add(
        refusal ? { ...withText(post, NO_TEXT), notice: refusal.notice } : present,
        stored?.collection ?? null,
        replyId,
      );
      if (!refusal || (post.asked && !refusal.isRepeated)) return;
      ledger.close(post, 'silent');
      this.metrics.silences.inc({ platform: post.platform, reason: 'a rate limit' });
      this.#means.log.info({ platform: post.platform, post: post.id, reason: 'a rate limit' }, 'Kept silent');
    });
    this.#follow([post]);
  }

  /** Brings posts' collections up to date, and any replies that they have. It draws no new reply. */
  update(...posts: ListedPost[]): void {
    const revised = this.#store.transaction(() =>
      posts.filter((post) => this.#put(post)?.isEdited && this.#store.ledger.revise(post)),
    );
    this.#follow(revised);
  }

  /** For a post that took its reply with it. */
  remove(post: PostName, placeId: string, key: string): void {
    this.#store.transaction(() => {
      this.library.remove(placeId, key);
      this.#store.ledger.withdraw(post);
    });
  }

  /** Deletes the reply to a post that is gone. */
  retract({ platform, id }: PostName, address: Post['address']): void {
    const { ledger } = this.#store;
    if (!ledger.has({ platform, id })) return;
    const post: Post = { platform, id, address, ...NOTHING, isDeleted: true };
    if (ledger.revise(post)) void this.#run(post);
    else ledger.withdraw(post);
  }

  /** Notes that a person took the reply away, so that no edit works on it. */
  dismiss(post: PostName): void {
    this.#store.ledger.close(post, 'dismissed');
    this.metrics.dismissed.inc({ platform: post.platform });
  }

  spareTitles(post: PostName): string[] {
    return this.#store.ledger.spareTitles(post);
  }

  /** The posts of which the ledger still holds titles, and where each is. */
  remembered(platform: string): Pick<Post, 'id' | 'address'>[] {
    return this.#store.ledger.withSpareTitles(platform);
  }

  /** Resolves when the post's reply is settled; to false if the bot gave up on it. */
  settled(post: PostName): Promise<boolean> {
    return this.#run(post);
  }

  /** Starts on no more posts, and gives those in hand some time. New ones wait in the ledger. */
  async drain(graceMs: number): Promise<void> {
    this.#outlets.clear();
    await Promise.race([this.#replier.idle(), sleep(graceMs, undefined, { ref: false })]);
  }

  /** Waits for replies that are on their way out. The others stay in the ledger for the next start. */
  async stop(): Promise<void> {
    this.#stop.abort();
    this.#outlets.clear();
    clearInterval(this.#sweeper);
    await this.#replier.sent();
  }

  #put(post: Post) {
    const { listing, authorId } = post;
    if (!listing || (authorId && this.places.isExcluded(authorId, listing.place.tenant))) return undefined;
    return this.library.put(post, listing);
  }

  async #run(post: PostName): Promise<boolean> {
    const outlet = this.#outlets.get(post.platform);
    return outlet ? this.#replier.run(post, outlet) : false;
  }

  #follow(posts: PostName[]): void {
    for (const post of posts) void this.#run(post);
    if (this.#isEmbedding) return;
    this.#isEmbedding = true;
    this.library
      .embedMissing()
      .catch((error) => {
        if (!this.stopped.aborted)
          this.#means.log.warn({ error: messageOf(error) }, 'Could not embed new posts; it will try again');
      })
      .finally(() => {
        this.#isEmbedding = false;
      });
  }

  /** Takes up what a kill or another process has left. */
  #sweep(): void {
    const { ledger } = this.#store;
    try {
      ledger.dropSpareTitles(Date.now() - SPARE_TITLES_KEPT_MS);
      if (Date.now() - this.#prunedAt > DAY_MS) {
        ledger.prune(Date.now() - ROWS_KEPT_MS);
        this.#prunedAt = Date.now();
      }
      this.#follow([...this.#outlets.keys()].flatMap((platform) => ledger.unfinished(platform)));
    } catch (error) {
      this.#means.log.warn({ error: messageOf(error) }, 'Could not go through the ledger; it will try again');
    }
  }
}

const NOTHING = {
  kind: 'question',
  asked: true,
  title: '',
  body: '',
  markup: 'markdown',
  authorId: null,
} as const;

const NO_TEXT = { title: '', prose: '', code: '' };

function withText(post: Post, { title, prose, code }: PostText): Post {
  return { ...post, title, body: code ? prose + codeBlock(code) : prose, markup: 'markdown', files: [] };
}
