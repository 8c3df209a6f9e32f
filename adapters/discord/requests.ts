import { readPost } from '../../src/bot/read-post.ts';
import { InputError, isPointer } from '../../src/post/content.ts';
import type { Post } from '../../src/post/post.ts';
import { type Attachment, readAttachments } from './attachments.ts';
import { PLATFORM, storeId } from './context.ts';

/** Code blocks, inline code, a quote of all that follows, and quoted lines. */
const NOT_SPOKEN = /```.*?```|``.+?``|`[^`]+`|^ *>>> .*|^ *> [^\n]*/gms;

export interface Origin {
  /** Of the message or the interaction. */
  id: string;
  userId: string;
  channelId: string;
  guildId: string | null | undefined;
}

export type Text = Pick<Post, 'body' | 'files' | 'notice'>;

/** Goes by the text: a "thanks" in reply to the bot lists it among the mentions too. */
export function mentions(content: string, userId: string): boolean {
  return new RegExp(`(?<!\\\\)<@!?${userId}>`).test(content.replace(NOT_SPOKEN, ' '));
}

/** An attachment that cannot be read is only worth a notice if there is nothing else to go by. */
export async function textOf(message: { content: string; attachments: Attachment[] }): Promise<Text> {
  const { files, problem } = await readAttachments(message.attachments);
  const text = { body: message.content, ...(files?.length && { files }) };
  return problem && saysLittle(text) ? { ...text, notice: problem } : text;
}

export function saysLittle(text: Text): boolean {
  try {
    return isPointer(readPost({ ...text, markup: 'discord' }));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

export function toRequest({ id, userId, channelId, guildId }: Origin, text: Text): Post {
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
    address: { channel: channelId, guild: guildId ?? '' },
  };
}
