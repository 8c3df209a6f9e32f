import { BusyError, type InferenceQueue } from '../inference/queue.ts';
import { type Content, InputError, isEmpty, requireContent } from '../post/content.ts';
import type { Link, Post, Reply } from '../post/post.ts';
import { citations } from '../similar/citations.ts';
import { readableContent } from '../similar/post-text.ts';
import { CUT_OFF, MAX_LINKS } from '../similar/search.ts';
import type { Entry } from '../store/ledger.ts';
import { javaIn } from './java-in-post.ts';
import type { Library } from './library.ts';
import { type LinkSource, withOutsideLinks } from './link-source.ts';
import { type Log, messageOf } from './log.ts';
import type { Outlet } from './outlet.ts';
import { type Mode, type Policy, SUMMARY_COUNT, TITLE_COUNT } from './policy.ts';
import { readPost } from './read-post.ts';
import { summarize, withDistinctNames } from './summaries.ts';
import type { TitleJudge } from './title-judge.ts';

const HOUR_MS = 60 * 60_000;
/** Discord takes none later. */
const PRIVATE_REPLY_MS = HOUR_MS / 4;
/** To take the place of links that turn out to be gone. */
const SPARE_LINKS = 3;

export const NOTICES = {
  empty: 'Mention me in a message that holds your question or code, and I will suggest titles for it.',
  noLinks: 'I found no related post.',
  busy: 'I am too busy right now; please ask again in a minute.',
  failed: 'Something went wrong on my side; please ask again later.',
};

/** What to say, if anything, and why; the reason goes to the log. */
export interface Decision {
  reply?: Reply | undefined;
  reason: string;
  isDryRun?: boolean | undefined;
}

export interface Means {
  inference: InferenceQueue;
  library: Library;
  judge: TitleJudge;
  linkSource: LinkSource | undefined;
  /** The operator's choices, where a policy makes none. */
  defaults: { mode: Mode; searchesOutside: boolean };
  log: Log;
  stopped: AbortSignal;
}

/** A fault of the models rejects only for an unasked post, which can be tried again later. */
export async function decide(entry: Entry, outlet: Outlet, means: Means): Promise<Decision> {
  const { post } = entry;
  if (post.isDeleted) return { reason: 'the post was deleted' };
  if (isStale(entry)) return STALE;
  const policy = await outlet.policy(post);
  const { isDryRun } = policy;
  if (post.notice || post.isCommand) {
    const notice = post.notice ?? (isDryRun ? undefined : await outlet.perform?.(post));
    return {
      reply: notice ? { titles: [], links: [], notice } : undefined,
      reason: 'it was asked',
      isDryRun,
    };
  }
  const task = new Task(entry, policy, outlet, means);
  const decision = await (post.asked ? task.answer() : task.volunteer());
  // The outage may have been the workers'.
  return isStale(entry) ? STALE : { ...decision, isDryRun };
}

/** After a long outage, nobody waits for a first reply any more. */
function isStale({ post, replyId, receivedAt }: Entry): boolean {
  const patience = post.isReplyPrivate ? PRIVATE_REPLY_MS : post.asked ? HOUR_MS : 24 * HOUR_MS;
  return !replyId && Date.now() - (post.sentAt ?? receivedAt) > patience;
}

const STALE = { reason: 'it has become stale' };

/** The making of one post's reply. */
class Task {
  readonly #post: Post;
  /** Worth another try, unlike a failure of the models. */
  #platformFault: unknown;

  constructor(
    private readonly entry: Entry,
    private readonly policy: Policy,
    private readonly outlet: Outlet,
    private readonly means: Means,
  ) {
    this.#post = entry.post;
  }

  /** Someone who asks always hears back, if only why there is nothing. */
  async answer(): Promise<Decision> {
    const reply: Reply = { titles: [], links: [] };
    let notice: string | undefined;
    try {
      notice = await (this.#post.wants === 'summaries'
        ? this.#addSummaries(reply)
        : this.#addTitlesAndLinks(reply));
    } catch (error) {
      notice = this.#noticeOf(error);
    }
    notice = [notice, this.policy.warning].filter(Boolean).join(' ');
    return { reply: notice ? { ...reply, notice } : reply, reason: 'it was asked' };
  }

  async volunteer(): Promise<Decision> {
    const { policy, means } = this;
    const { title, listing } = this.#post;
    const mode = means.defaults.mode === 'off' ? 'off' : (policy.mode ?? means.defaults.mode);
    if (mode === 'off') return { reason: 'the mode is off' };
    if (policy.silence) return { reason: policy.silence };

    const content = readableContent(() => readPost(this.#post));
    const weakness = await means.judge.weakness(title, content, listing?.place.name);
    const links = await this.#links(content, policy.cutOff ?? CUT_OFF.unasked, weakness !== undefined);
    const reason =
      (mode === 'always' && 'the mode is always') ||
      (links.length > 0 && 'there is a related post') ||
      weakness;
    // Decided before titles are sampled, which is most of the cost.
    if (!reason) return { reason: 'the title is fine and no post is related' };

    const reply: Reply = { titles: [], links, ...(!weakness && { isTitleFine: true }) };
    if (!policy.withoutUnaskedTitles) Object.assign(reply, await this.#titles(content).catch(noneIfDeclined));
    if (reply.titles.length + links.length === 0) {
      const cause = policy.withoutUnaskedTitles ? 'a member wrote it' : 'the body gives no title';
      return { reason: `${cause} and no post is related` };
    }
    return { reply: { ...reply, links: await this.#withOutsideLinks(reply, content) }, reason };
  }

  /** Returns a notice, if one is due. What it has added stays, even if it then fails. */
  async #addTitlesAndLinks(reply: Reply): Promise<string | undefined> {
    const { wants, title } = this.#post;
    const content = readPost(this.#post);
    if (isEmpty(content) && !title) throw new InputError(NOTICES.empty);
    if (wants !== 'titles') reply.links = await this.#links(content, CUT_OFF.asked);
    if (wants !== 'links') Object.assign(reply, await this.#titles(content));
    if (wants !== 'titles') reply.links = await this.#withOutsideLinks(reply, content);
    return wants === 'links' && reply.links.length === 0 ? NOTICES.noLinks : undefined;
  }

  async #addSummaries(reply: Reply): Promise<undefined> {
    const request = { code: javaIn(this.#post), tenant: this.#post.tenant };
    const limit = this.policy.summaryCount ?? SUMMARY_COUNT;
    Object.assign(reply, withDistinctNames(await summarize(this.means.inference, request, limit)));
  }

  async #links(content: Content, cutOff: number, hasWeakTitle = false): Promise<Link[]> {
    const { entry, policy, means } = this;
    const { title, asked, listing } = this.#post;
    const { linkCount = MAX_LINKS } = policy;
    if (linkCount === 0) return [];
    const links = await means.library.links({
      title,
      content,
      asked,
      ...means.library.scope(entry.collection, listing?.key, policy),
      cited: this.#known(content),
      createdAt: listing?.createdAt ?? Date.now(),
      hasWeakTitle,
      cutOff,
      count: this.outlet.checkLinks ? linkCount + SPARE_LINKS : linkCount,
    });
    const checked = this.outlet.checkLinks?.(this.#post, links, linkCount).catch((error) => {
      this.#platformFault = error;
      throw error;
    });
    return checked ?? links;
  }

  async #titles(content: Content): Promise<Pick<Reply, 'titles' | 'spareTitles'>> {
    const { kind, asked, tenant } = this.#post;
    const { titleCount = TITLE_COUNT, spareTitles = 0 } = this.policy;
    const job = { content: requireContent(content), kind, count: titleCount + spareTitles, tenant };
    const { titles, declined } = await this.means.inference.titles(job, asked ? 'asked' : 'unasked');
    if (declined) throw new InputError(declined);
    const texts = titles.map(({ text }) => text);
    const spare = texts.splice(titleCount);
    return { titles: texts, ...(spare.length > 0 && { spareTitles: spare }) };
  }

  async #withOutsideLinks({ links, titles }: Reply, content: Content): Promise<Link[]> {
    const { policy, means } = this;
    const isHomeless = this.entry.collection === null && !policy.home;
    if (!(policy.searchesOutside ?? (isHomeless && means.defaults.searchesOutside))) return links;
    // The outside search is only ever given a suggested title, so even a request for links alone needs one.
    const made =
      this.#post.wants === 'links' ? await this.#titles(content).catch(noneIfDeclined) : { titles };
    return withOutsideLinks(links, made.titles, this.#known(content), means);
  }

  /** With the post itself, of which another collection may hold a copy. */
  #known({ prose }: Content): Set<string> {
    const { title, body, listing } = this.#post;
    return citations(`${listing?.url ?? ''} ${body}`, `${title}\n${prose}`);
  }

  #noticeOf(error: unknown): string {
    // A shutdown is no failure: the next start answers.
    this.means.stopped.throwIfAborted();
    if (error === this.#platformFault) throw error;
    if (error instanceof InputError) return error.message;
    if (error instanceof BusyError) return NOTICES.busy;
    const { platform, id } = this.#post;
    this.means.log.error({ platform, post: id, error: messageOf(error) }, 'Could not make an answer');
    return NOTICES.failed;
  }
}

function noneIfDeclined(error: unknown): { titles: string[] } {
  if (error instanceof InputError) return { titles: [] };
  throw error;
}
