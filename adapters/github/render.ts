import type { Link, Reply } from '../../src/post/post.ts';

/** Invisible on GitHub. By it the bot finds its comment again. */
export const MARKER = '<!-- titlesmith -->';

/**
 * Mentions, references, URLs, commits, emoji and maths. GitHub looks for these in the rendered text,
 * where a backslash is gone, and skips only code.
 */
const ACTIVE = /@[\w-]|#\d|\bgh-\d|:\/\/|www\.|\b[\da-f]{7,40}\b|:[\w+-]+:|\$/i;
const MARKUP = /[\\`*_~<>[\]&]/g;
const BLOCK_START = /^[#+-]|(?<=^\d+)[.)]/;

/** Text that GitHub shows as it is, on one line, and that notifies nobody. */
export function escapeText(text: string): string {
  const words = text.split(/[\s\p{Cc}]+/u).filter(Boolean);
  const escaped = words.map((word) => (ACTIVE.test(word) ? codeSpan(word) : word.replace(MARKUP, '\\$&')));
  return escaped.join(' ').replace(BLOCK_START, '\\$&');
}

export function renderComment({ titles, links, notice }: Reply): string {
  const sections = [
    MARKER,
    notice && escapeText(notice),
    section('Suggested titles', titles.map(renderTitle)),
    section('Related posts', links.map(renderLink)),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function section(heading: string, lines: string[]): string {
  return lines.length > 0 ? `**${heading}**\n\n${lines.join('\n')}` : '';
}

function renderTitle(title: string, index: number): string {
  return `${index + 1}. ${escapeText(title)}`;
}

function renderLink({ title, url, state }: Link): string {
  const target = new URL(url);
  // A link through this host leaves no "mentioned this issue" in its target.
  if (/^(?:www\.)?github\.com$/.test(target.host)) target.host = 'redirect.github.com';
  const destination = target.href.replace(/[\\()]/g, '\\$&').replaceAll('`', '%60');
  return `- [${escapeText(title)}](${destination})${state ? ` (${escapeText(state)})` : ''}`;
}

function codeSpan(word: string): string {
  const longestRun = Math.max(0, ...(word.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${word} ${fence}` : `${fence}${word}${fence}`;
}
