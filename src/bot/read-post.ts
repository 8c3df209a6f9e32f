import { cleanText } from '../post/clean-text.ts';
import type { Content } from '../post/content.ts';
import { readDiscord } from '../post/discord.ts';
import { readMarkdown } from '../post/markdown.ts';
import type { Post } from '../post/post.ts';

export function readPost({ body, markup, files = [] }: Pick<Post, 'body' | 'markup' | 'files'>): Content {
  const read = markup === 'discord' ? readDiscord : readMarkdown;
  const parts = files.map(({ name, text }) => {
    // A paste that was too long for a message.
    if (name.toLowerCase() === 'message.txt') return read(text);
    if (/\.(?:md|markdown|txt)$/i.test(name)) return readMarkdown(text);
    const code = cleanText(text).trimEnd();
    return { prose: '', code: code ? [code] : [] };
  });
  const all = [read(body), ...parts];
  return { prose: all.flatMap(({ prose }) => prose || []).join('\n'), code: all.flatMap(({ code }) => code) };
}
