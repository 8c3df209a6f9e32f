import { type GatewayMessageCreateDispatchData as Message, MessageType } from 'discord.js';
import { type Context, isAllowed } from './context.ts';
import { callsBot, saysLittle, type Text, textOf, toRequest } from './requests.ts';
import { isIndexed } from './server-settings.ts';
import {
  fetchStarter,
  fetchThread,
  isForum,
  refreshThread,
  type ThreadName,
  toListedPost,
} from './threads.ts';

export const NEEDS_INTENT =
  'I may not read other messages here. Right-click the message, and choose Apps, then Suggest titles.';

const NOT_THE_ROLE =
  'That mentions my role, which does not let me read the message. Please mention me, the app of the same name.';

/** Cheap enough for every message of a server. */
export function concernsBot(context: Context, message: Message): boolean {
  const { id, type, author, channel_id, guild_id } = message;
  const isWritten = type === MessageType.Default || type === MessageType.Reply;
  const isForBot = !guild_id || id === channel_id || callsBot(context, message);
  return isWritten && isForBot && isAllowed(context, guild_id, author.id);
}

/** A mention, a direct message, or the start of a forum's post. */
export async function takeMessage(context: Context, message: Message): Promise<void> {
  const { id, author, channel_id: channelId, guild_id: guildId } = message;
  const thread = await threadAround(context, message);
  if (thread?.id === id && isIndexed(context, thread.guildId, thread.parentId)) {
    if (author.bot) return refreshThread(context, thread);
    const readAt = Date.now();
    const found = await fetchThread(context, id);
    const post = found && (await toListedPost(context, thread, found, message, readAt));
    if (post && isIndexed(context, thread.guildId, thread.parentId)) context.bot.receive(post);
  } else if (!author.bot && (!guildId || callsBot(context, message))) {
    const isBlanked =
      !context.readsContent && guildId && !message.content && message.attachments.length === 0;
    const own = isBlanked ? { body: '', notice: NOT_THE_ROLE } : await textOf(message);
    const meant = !own.notice && saysLittle(own) ? await textPointedAt(context, message, thread) : undefined;
    context.bot.receive(
      toRequest({ id, userId: author.id, channelId, guildId, isBorrowed: meant !== undefined }, meant ?? own),
    );
  }
}

export async function threadAround(
  { client }: Context,
  { channel_id, guild_id }: { channel_id: string; guild_id?: string | undefined },
): Promise<ThreadName | undefined> {
  const channel = guild_id ? await client.channels.fetch(channel_id) : undefined;
  return channel?.isThread()
    ? { guildId: channel.guildId, parentId: channel.parentId!, id: channel.id }
    : undefined;
}

/** The message that it replies to, or else the forum post that it stands in. */
async function textPointedAt(
  context: Context,
  message: Message,
  thread?: ThreadName,
): Promise<Text | undefined> {
  const isInPost = thread && thread.id !== message.id && isForum(context, thread.parentId);
  const target = message.referenced_message ?? (isInPost ? await fetchStarter(context, thread) : undefined);
  if (!target || target.author.id === context.client.user!.id) return undefined;
  const isBlank = !target.content && target.attachments.length === 0;
  return isBlank && !context.readsContent ? { body: '', notice: NEEDS_INTENT } : textOf(target);
}
