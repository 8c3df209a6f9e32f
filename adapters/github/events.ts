import type { Bot, ListedPost } from '../../src/bot/bot.ts';
import type { Log } from '../../src/bot/log.ts';
import type { Post } from '../../src/post/post.ts';
import {
  type Comment,
  ownerOf,
  PLATFORM,
  type Repository,
  type Source,
  storeId,
  type Topic,
  toPlace,
  toPost,
  toRequest,
} from './posts.ts';

/** The fields that are read, of all the events that are. */
export interface Payload {
  action?: string;
  repository?: Repository;
  installation?: { id: number | bigint };
  issue?: Topic;
  discussion?: Topic;
  comment?: Comment;
  changes?: { old_issue?: unknown; old_discussion?: unknown };
  repositories?: Repository[];
  repositories_removed?: Repository[];
}

export type Change =
  | { type: 'new'; post: Post }
  /** `reason` is why a new post draws no reply. */
  | { type: 'changed' | 'gone'; post: ListedPost; reason?: string };

export const TOPIC_EVENTS = ['issues', 'discussion'];
export const COMMENT_EVENTS = ['issue_comment', 'discussion_comment'];

/** What an event about a topic or a comment means for the bot. */
export function changeOf(
  name: string,
  payload: Payload,
  source: Source,
  botName: string,
): Change | undefined {
  const { action = '', comment, changes, issue, discussion } = payload;
  const topic = issue ?? discussion;
  if (!topic) return undefined;
  if (COMMENT_EVENTS.includes(name)) {
    const post = action === 'created' && comment && toRequest(source, topic, comment, botName);
    return post ? { type: 'new', post } : undefined;
  }
  if (!TOPIC_EVENTS.includes(name) || topic.pull_request) return undefined;
  const post = toPost(source, topic);
  // A transferred post joins its new repository through an event there.
  if (['deleted', 'transferred'].includes(action)) return { type: 'gone', post };
  if (!['opened', 'created'].includes(action)) return { type: 'changed', post };
  if (changes?.old_issue || changes?.old_discussion)
    return { type: 'changed', post, reason: 'it was transferred' };
  return topic.user?.type === 'Bot'
    ? { type: 'changed', post, reason: 'a bot opened it' }
    : { type: 'new', post };
}

/** None of it waits for inference. */
export function applyChange(bot: Bot, change: Change | undefined, log: Log): void {
  if (change?.type === 'new') {
    bot.receive(change.post);
  } else if (change?.type === 'changed') {
    if (change.reason)
      log.info({ platform: PLATFORM, post: change.post.id, reason: change.reason }, 'Kept silent');
    bot.update(change.post);
  } else if (change) {
    const { place, key } = change.post.listing;
    // So that the deletion is remembered even if it arrives before the post.
    bot.places.ensure(place);
    bot.remove(change.post, place.id, key);
  }
}

/** Takes one of the App's events. Returns whether its installations should now be read afresh. */
export async function takeEvent(
  bot: Bot,
  name: string,
  payload: Payload,
  botName: () => Promise<string>,
  log: Log,
): Promise<boolean> {
  const { action, repository, repositories = [], repositories_removed = [] } = payload;
  const installation = payload.installation && String(payload.installation.id);
  // By name too, for imports of repositories that never sent an event.
  const remove = (each: Repository) => bot.places.remove(toPlace({ repository: each, installation }));

  if (name === 'installation' && action === 'deleted') {
    repositories.forEach(remove);
    bot.places.removeTenant(storeId(installation!));
    return true;
  }
  if (name.startsWith('installation')) {
    repositories_removed.forEach(remove);
    // Also after a removal, which may be an old event.
    return true;
  }
  if (!repository) return false;
  if (name === 'repository' && action === 'deleted') {
    remove(repository);
    return false;
  }
  if (name === 'repository') {
    bot.places.update(toPlace({ repository, installation }));
    return true;
  }
  if (!bot.gate.allows(PLATFORM, ownerOf(repository))) return false;
  const change = changeOf(
    name,
    payload,
    { repository, installation },
    payload.comment ? await botName() : '',
  );
  const cannotReply = !installation && change?.type === 'new';
  if (!cannotReply) applyChange(bot, change, log);
  else if (change.post.listing)
    applyChange(
      bot,
      { type: 'changed', post: change.post as ListedPost, reason: 'it is from no installation of the App' },
      log,
    );
  return false;
}
