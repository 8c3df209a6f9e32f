import type { Content } from '../post/content.ts';
import { readDiscord } from '../post/discord.ts';
import { readMarkdown } from '../post/markdown.ts';
import type { Post } from '../post/post.ts';

export function readPost({ body, markup }: Pick<Post, 'body' | 'markup'>): Content {
  return markup === 'discord' ? readDiscord(body) : readMarkdown(body);
}
