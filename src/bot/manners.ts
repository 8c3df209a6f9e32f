import { BusyError, type InferenceQueue } from '../inference/queue.ts';
import { type Content, InputError, isEmpty } from '../post/content.ts';
import type { Link, Post, Reply } from '../post/post.ts';
import { citations } from '../similar/citations.ts';
import { readableContent } from '../similar/post-text.ts';
import type { Entry } from '../store/ledger.ts';
import type { Library } from './library.ts';
import { type LinkSource, withOutsideLinks } from './link-source.ts';
import { type Log, messageOf } from './log.ts';
import { readPost } from './read-post.ts';
import type { TitleJudge } from './title-judge.ts';

/** When the bot speaks without being asked. */
export const MODES = ['helpful', 'always', 'off'] as const;
export type Mode = (typeof MODES)[number];

export const TITLE_COUNT = 3;

export const NOTICES = {
  empty: 'Mention me in a message that holds your question or code, and I will suggest titles for it.',
  busy: 'I am too busy right now; please ask again in a minute.',
  failed: 'Something went wrong on my side; please ask again later.',
};

/** What to say, if anything, and why; the reason goes to the log. */
export interface Decision {
  reply?: Reply;
  reason: string;
}

export interface Means {
  inference: InferenceQueue;
  library: Library;
  judge: TitleJudge;
  linkSource: LinkSource | undefined;
  mode: Mode;
  log: Log;
  stopped: AbortSignal;
}

/** A fault rejects only for an unasked post, which can be tried again later. */
export function decide(entry: Entry, means: Means): Promise<Decision> {
  return entry.post.asked ? answer(entry, means) : volunteer(entry, means);
}

/** Someone who asks always hears back, if only why there is nothing. */
async function answer(entry: Entry, means: Means): Promise<Decision> {
  const { post } = entry;
  const reply: Reply = { titles: [], links: [] };
  try {
    const content = readPost(post);
    if (isEmpty(content)) throw new InputError(NOTICES.empty);
    const cited = knownTo(post, content);
    reply.links = await findLinks(entry, content, cited, means);
    reply.titles = await findTitles(post, content, means);
    if (entry.collection === null)
      reply.links = await withOutsideLinks(reply.links, reply.titles, cited, means);
  } catch (error) {
    // A shutdown is no failure: the next start answers.
    means.stopped.throwIfAborted();
    if (error instanceof InputError) reply.notice = error.message;
    else if (error instanceof BusyError) reply.notice = NOTICES.busy;
    else {
      means.log.error(
        { platform: post.platform, post: post.id, error: messageOf(error) },
        'Inference failed',
      );
      reply.notice = NOTICES.failed;
    }
  }
  return { reply, reason: 'it was asked' };
}

async function volunteer(entry: Entry, means: Means): Promise<Decision> {
  const { post } = entry;
  if (means.mode === 'off') return { reason: 'the mode is off' };

  // So that of two issues opened together, the second finds the first.
  if (entry.collection !== null) await means.library.embedMissing(entry.collection);
  const content = readableContent(() => readPost(post));
  const weakness = await means.judge.weakness(post.title, content, post.listing?.place.name);
  const links = await findLinks(entry, content, knownTo(post, content), means, weakness !== undefined);
  const reason =
    (means.mode === 'always' && 'the mode is always') ||
    (links.length > 0 && 'there is a related post') ||
    weakness;
  // Decided before titles are sampled, which is most of the cost.
  if (!reason) return { reason: 'the title is fine and no post is related' };

  const titles = isEmpty(content) ? [] : await findTitles(post, content, means).catch(noneIfDeclined);
  if (titles.length + links.length === 0) return { reason: 'the body gives no title and no post is related' };
  return { reply: { titles, links }, reason };
}

/** A post with a collection is searched against that one and its links, and any other against the public ones. */
function findLinks(
  { post, collection }: Entry,
  content: Content,
  cited: Set<string>,
  { library }: Means,
  hasWeakTitle = false,
): Promise<Link[]> {
  const collections = collection === null ? library.publicCollections() : library.seenFrom(collection);
  return library.links({
    title: post.title,
    content,
    asked: post.asked,
    collections,
    ownKey: post.listing?.key,
    cited,
    createdAt: post.listing?.createdAt ?? Date.now(),
    hasWeakTitle,
  });
}

/** With the post itself, of which another collection may hold a copy. */
function knownTo({ title, body, listing }: Post, { prose }: Content): Set<string> {
  return citations(`${listing?.url ?? ''} ${body}`, `${title}\n${prose}`);
}

async function findTitles(post: Post, content: Content, { inference }: Means): Promise<string[]> {
  const job = { content, kind: post.kind, count: TITLE_COUNT };
  const { titles, declined } = await inference.titles(job, post.asked ? 'asked' : 'unasked');
  if (declined) throw new InputError(declined);
  return titles.map(({ text }) => text);
}

function noneIfDeclined(error: unknown): string[] {
  if (error instanceof InputError) return [];
  throw error;
}
