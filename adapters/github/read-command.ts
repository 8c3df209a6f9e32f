import MarkdownIt from 'markdown-it';
import { InputError, isPointer, orInputError } from '../../src/post/content.ts';
import { readMarkdown } from '../../src/post/markdown.ts';
import type { Post } from '../../src/post/post.ts';
import { specificWords } from '../../src/post/words.ts';

const SNIPPET_WORDS = 8;
const WANTS: Record<string, Post['wants']> = {
  title: 'titles',
  similar: 'links',
  summarize: 'summaries',
  summarise: 'summaries',
};
const ANY_SLASH = new RegExp(`/(retitle|${Object.keys(WANTS).join('|')})(?!\\w)`, 'i');
const SLASH = new RegExp(`^ {0,3}${ANY_SLASH.source}(?=\\s|$)`, 'i');

export interface Command {
  wants?: Post['wants'];
  /** What follows "/retitle". */
  retitle?: string;
  /** The comment without the command and its quotes, if that is a post of its own. */
  snippet?: string;
}

const markdown = new MarkdownIt({ html: true });

/** A slash command at the start of a line, or else a mention. Neither counts in a quote, in code or in an HTML comment. */
export function readCommand(body: string, botName: string): Command | undefined {
  const mention = new RegExp(String.raw`(?<![\w/@-])@${botName}(?:\[bot\])?(?![\w/-])`, 'gi');
  if (!ANY_SLASH.test(body) && body.search(mention) < 0) return undefined;
  const lines = spokenLines(body);
  const [line, name] =
    lines
      .map((text) => [text, SLASH.exec(text.replace(mention, '').trim())?.[1]?.toLowerCase()])
      .find(([, found]) => found) ?? [];
  if (!name && !lines.some((text) => text.search(mention) >= 0)) return undefined;

  if (name === 'retitle') return { retitle: /\/retitle\s*(\S{0,9})/i.exec(line!)![1]! };

  const slash = new RegExp(`^[ \\t]*/${name}\\b`, 'im');
  const rest = withoutQuotes(body).replace(mention, '').replace(slash, '');
  const wants = WANTS[name ?? ''];
  const content = orInputError(() => readMarkdown(rest));
  // One that cannot be read counts as a snippet, and its answer says what is wrong with it.
  const { prose, code } = content instanceof InputError ? { prose: '', code: [rest] } : content;
  // A remark beside the command, such as "someone may have reported this", is not what to search for.
  const argument = { prose: line?.replace(mention, '').replace(slash, '') ?? '', code: [] };
  const isSnippet =
    code.length > 0 ||
    (wants === 'summaries'
      ? rest.includes('{')
      : !isPointer(argument) || specificWords(prose).length >= SNIPPET_WORDS);
  return {
    wants,
    ...(isSnippet && { snippet: rest }),
  };
}

function withoutQuotes(body: string): string {
  const lines = body.split(/\r\n?|\n/);
  for (const { type, map } of markdown.parse(body, {}))
    if (type === 'blockquote_open') lines.fill('', map![0], map![1]);
  return lines.join('\n');
}

function spokenLines(body: string): string[] {
  const lines: string[] = [];
  let quotes = 0;
  let isInCode = false;
  for (const { type, nesting, children } of markdown.parse(body, {})) {
    if (type.startsWith('blockquote')) quotes += nesting;
    if (type !== 'inline' || quotes > 0) continue;
    const pieces = children!.map(({ type, content }) => {
      if (type === 'html_inline' && /^<\/?(?:code|kbd|tt|samp)\b/i.test(content))
        isInCode = content[1] !== '/';
      if (type.endsWith('break')) return '\n';
      // Anything else stands between a line's start and a slash.
      return type === 'text' && !isInCode ? content : '\ufffc';
    });
    lines.push(...pieces.join('').split('\n'));
  }
  return lines;
}
