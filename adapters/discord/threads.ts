import { type APIMessage, type APIThreadChannel, ChannelType, RESTJSONErrorCodes, Routes } from 'discord.js';
import type { ListedPost } from '../../src/bot/bot.ts';
import { NOT_DOWNLOADED } from './attachments.ts';
import { type Context, ignoring, PLATFORM, placeOf, storeId } from './context.ts';
import { callsBot, textOf, toRequest } from './requests.ts';
import { isIndexed } from './server-settings.ts';

const { UnknownChannel, UnknownMessage } = RESTJSONErrorCodes;
const SOLVED_TAG = /^\W*(?:solved|resolved|answered)\W*$/i;

/** A thread's id is also that of its first message, and its key in its channel's collection. */
export interface ThreadName {
  guildId: string;
  parentId: string;
  id: string;
}

export function fetchThread({ client }: Context, id: string): Promise<APIThreadChannel | undefined> {
  return (client.rest.get(Routes.channel(id)) as Promise<APIThreadChannel>).catch(ignoring(UnknownChannel));
}

export function fetchMessage(
  { client }: Context,
  channelId: string,
  id: string,
): Promise<APIMessage | undefined> {
  const message = client.rest.get(Routes.channelMessage(channelId, id)) as Promise<APIMessage>;
  return message.catch(ignoring(UnknownMessage, UnknownChannel));
}

export function isForum({ client }: Context, channelId: string): boolean {
  return client.channels.cache.get(channelId)?.isThreadOnly() ?? false;
}

/** A forum's post holds its first message; any other thread hangs from a message in its channel, or from none. */
export function fetchStarter(
  context: Context,
  { parentId, id }: ThreadName,
): Promise<APIMessage | undefined> {
  return fetchMessage(context, isForum(context, parentId) ? id : parentId, id);
}

/** Brings the store in line with the thread as it is now. `listed` saves a request. */
export async function refreshThread(
  context: Context,
  name: ThreadName,
  listed?: { thread: APIThreadChannel; listedAt: number },
): Promise<void> {
  const { guildId, parentId, id } = name;
  const readAt = listed?.listedAt ?? Date.now();
  const thread = listed?.thread ?? (await fetchThread(context, id));
  if (!thread) return removeThread(context, name);
  if (thread.type === ChannelType.PrivateThread) return;
  const starter = await fetchStarter(context, name);
  if (starter || !isForum(context, parentId)) {
    const post = await toListedPost(context, name, thread, starter, readAt);
    // A failed download is no edit.
    if (post.isPartial && context.bot.places.has(storeId(parentId), id)) return;
    // It may have been switched off meanwhile.
    if (isIndexed(context, guildId, parentId)) context.bot.update(post);
  } else if (context.bot.places.has(storeId(parentId), id)) {
    // A new post's message can also be missing, for a moment; that one is not stored yet.
    removeStarter(context, name);
  }
}

export function removeThread({ bot }: Context, { guildId, parentId, id }: ThreadName): void {
  bot.library.remove(storeId(parentId), id);
  bot.places.removeRequests(storeId(guildId), id);
}

export function removeStarter({ bot }: Context, { parentId, id }: ThreadName, channel = id): void {
  bot.library.remove(storeId(parentId), id);
  bot.retract({ platform: PLATFORM, id }, { channel });
}

export async function toListedPost(
  context: Context,
  { guildId, parentId, id }: ThreadName,
  thread: APIThreadChannel,
  starter: APIMessage | undefined,
  readAt: number,
): Promise<ListedPost & { isPartial?: boolean }> {
  const origin = { id, userId: starter?.author.id ?? thread.owner_id ?? '', channelId: id, guildId };
  const { body, files, notice } = await textOf(starter ?? { content: '', attachments: [] });
  return {
    ...toRequest(origin, { body, ...(files && { files }) }),
    // Elsewhere, the message that a thread hangs from may have a reply of its own.
    id: isForum(context, parentId) ? id : `thread ${id}`,
    ...(notice === NOT_DOWNLOADED && { isPartial: true }),
    asked: callsBot(context, { content: body, guild_id: guildId, mention_roles: starter?.mention_roles }),
    title: thread.name,
    listing: {
      place: placeOf(guildId, parentId),
      key: id,
      url: `https://discord.com/channels/${guildId}/${id}`,
      state: stateOf(context, parentId, thread),
      createdAt: Date.parse(starter?.timestamp ?? thread.thread_metadata?.create_timestamp ?? '') || null,
      // A rename has no time of its own.
      updatedAt: readAt,
    },
  };
}

/** Being archived says nothing: quiet threads are, by themselves. */
function stateOf({ client }: Context, parentId: string, thread: APIThreadChannel): string {
  const parent = client.channels.cache.get(parentId);
  const tags = parent?.isThreadOnly() ? parent.availableTags : [];
  const applied = ('applied_tags' in thread && thread.applied_tags) || [];
  if (tags.some(({ id, name }) => applied.includes(id) && SOLVED_TAG.test(name))) return 'answered';
  return thread.thread_metadata?.locked ? 'closed' : 'open';
}
