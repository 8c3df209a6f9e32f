import { z } from 'zod';
import type { Link, Post, Reply, Summary } from '../../src/post/post.ts';

type Address = Post['address'];

/** Holds a comment's titles as they were before escaping, for /retitle. Hexadecimal cannot end the HTML comment. */
const TITLES = /^<!-- titles ([\da-f]+) -->$/m;
const offer = z.object({ titles: z.array(z.string()), onlyFor: z.string().optional() });

/**
 * Mentions, references, URLs, commits, emoji and maths. GitHub looks for these in the rendered text,
 * where a backslash is gone, and skips only code.
 */
const ACTIVE = /@[\w-]|#\d|\bgh-\d|:\/\/|www\.|\b[\da-f]{7,40}\b|:[\w+-]+:|\$/i;
/** So that a hundred summaries fit in a comment. */
const MAX_NAME = 200;
const MARKUP = /[\\`*_~<>[\]&]/g;
const BLOCK_START = /^[#+-]|[.)](?<=^\d+.)/;

/** Text that GitHub shows as it is, on one line, and that notifies nobody. */
export function escapeText(text: string): string {
  const words = text.split(/[\s\p{Cc}]+/u).filter(Boolean);
  const escaped = words.map((word) => (ACTIVE.test(word) ? codeSpan(word) : word.replace(MARKUP, '\\$&')));
  return escaped.join(' ').replace(BLOCK_START, '\\$&');
}

/** Invisible on GitHub. By it the bot finds its comment on a post, or its answer to a comment, again. */
export function markerFor({ comment }: Address): string {
  return comment ? `<!-- titlesmith ${comment} -->` : '<!-- titlesmith -->';
}

export function renderComment(reply: Reply, address: Address = {}): string {
  const { titles, links, notice, isTitleFine, summaries = [], omitted } = reply;
  const related = section(
    'Related posts',
    links.map((link) => renderLink(link, address)),
  );
  const list = titles.map(renderTitle);
  const hint = address.snippet ? '' : '<sub>To use a title, comment <code>/retitle 1</code>.</sub>';
  const suggested = isTitleFine
    ? [related, `<details><summary>Other titles</summary>\n\n${list.join('\n')}\n\n${hint}\n</details>`]
    : [section('Suggested titles', list), related, hint];
  const offered = { titles, onlyFor: address.snippet && address.login };
  const hidden = `<!-- titles ${Buffer.from(JSON.stringify(offered)).toString('hex')} -->`;
  const sections = [
    markerFor(address),
    notice && escapeText(notice),
    ...(titles.length > 0 ? [...suggested, hidden] : [related]),
    section('Summaries', summaries.map(renderSummary)),
    omitted && `And ${omitted} more; send the rest on their own.`,
  ];
  return sections.filter(Boolean).join('\n\n');
}

/** Titles for someone's snippet are theirs alone, so that nobody renames a post after another's code by mistake. */
export function titlesIn(comment: string, login: string): string[] {
  const hex = comment.startsWith('<!-- titlesmith') && TITLES.exec(comment.replaceAll('\r', ''))?.[1];
  try {
    const { titles, onlyFor = login } = offer.parse(JSON.parse(Buffer.from(hex || '', 'hex').toString()));
    return onlyFor === login ? titles : [];
  } catch {
    return [];
  }
}

function section(heading: string, lines: string[]): string {
  return lines.length > 0 ? `**${heading}**\n\n${lines.join('\n')}` : '';
}

function renderTitle(title: string, index: number): string {
  return `${index + 1}. ${escapeText(title)}`;
}

function renderSummary({ name, summary }: Summary): string {
  return `- ${codeSpan(name.slice(0, MAX_NAME))}: ${escapeText(summary)}`;
}

function renderLink({ title, url, state }: Link, address: Address): string {
  const destination = withoutBackReference(new URL(url), address)
    .replace(/[\\()]/g, '\\$&')
    .replaceAll('`', '%60');
  return `- [${escapeText(title)}](${destination})${state ? ` (${escapeText(state)})` : ''}`;
}

/** A plain link to an issue would leave "mentioned this issue" in it. */
function withoutBackReference(url: URL, { url: here }: Address): string {
  if (/^(?:www\.)?github\.com$/.test(url.host)) url.host = 'redirect.github.com';
  // Enterprise Server has no such host, so the link is to a search for the number.
  else if (here && url.host === new URL(here).host)
    return url.href.replace(/\/issues\/(\d+)$/, '/issues?q=$1');
  return url.href;
}

function codeSpan(word: string): string {
  const longestRun = Math.max(0, ...(word.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longestRun + 1);
  return longestRun > 0 ? `${fence} ${word} ${fence}` : `${fence}${word}${fence}`;
}
