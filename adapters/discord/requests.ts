import { readPost } from '../../src/bot/read-post.ts';
import { InputError, isPointer, orInputError } from '../../src/post/content.ts';
import type { Post } from '../../src/post/post.ts';
import { type Attachment, NOT_DOWNLOADED, readAttachments } from './attachments.ts';
import { type Context, PLATFORM, storeId } from './context.ts';

/** Code blocks, inline code, a quote of all that follows, and quoted lines. */
const NOT_SPOKEN = /```.*?```|``.+?``|`[^`]+`|^ *>>> .*|^ *> [^\n]*/gms;

export interface Origin {
  /** Of the message or the interaction. */
  id: string;
  userId: string;
  channelId: string;
  guildId: string | null | undefined;
  /** The text is that of another message. */
  isBorrowed?: boolean;
}

export interface Written {
  content: string;
  attachments: Attachment[];
  /** What a forwarded message holds. */
  message_snapshots?: { message: Written }[] | undefined;
}

export type Text = Pick<Post, 'body' | 'files' | 'notice'>;

/** Goes by the text: a "thanks" in reply to the bot lists it among the mentions too. */
export function mentions(content: string, id: string): boolean {
  return new RegExp(`(?<!\\\\)<@[!&]?${id}>`).test(content.replace(NOT_SPOKEN, ' '));
}

/** Discord's autocomplete offers the bot's own role beside the bot. */
export function callsBot(
  { client, readsContent }: Context,
  {
    content,
    guild_id = '',
    mention_roles = [],
  }: { content: string; guild_id?: string; mention_roles?: string[] | undefined },
): boolean {
  const user = client.user!;
  const role =
    mention_roles.length > 0 ? client.guilds.cache.get(guild_id)?.roles.botRoleFor(user) : undefined;
  return (
    mentions(content, user.id) ||
    (!!role && mention_roles.includes(role.id) && (!readsContent || mentions(content, role.id)))
  );
}

/** An attachment that cannot be read is only worth a notice if there is nothing else to go by. */
export async function textOf(message: Written): Promise<Text> {
  const parts = [message, ...(message.message_snapshots ?? []).map((forwarded) => forwarded.message)];
  const { files, problem } = await readAttachments(parts.flatMap(({ attachments }) => attachments));
  const text = {
    body: parts.flatMap(({ content }) => content || []).join('\n'),
    ...(files?.length && { files }),
  };
  return problem === NOT_DOWNLOADED || (problem && saysLittle(text)) ? { ...text, notice: problem } : text;
}

export function saysLittle(text: Text): boolean {
  const content = orInputError(() => readPost({ ...text, markup: 'discord' }));
  return !(content instanceof InputError) && isPointer(content);
}

export function toRequest({ id, userId, channelId, guildId, isBorrowed }: Origin, text: Text): Post {
  return {
    platform: PLATFORM,
    id,
    kind: 'question',
    asked: true,
    title: '',
    markup: 'discord',
    ...text,
    authorId: storeId(userId),
    tenant: guildId ? storeId(guildId) : undefined,
    address: { channel: channelId, guild: guildId ?? '', ...(isBorrowed && { borrowed: 'yes' }) },
  };
}
