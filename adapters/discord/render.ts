import type { Link, Reply, Summary } from '../../src/post/post.ts';

const MAX_CONTENT = 2000;
const MAX_TITLE = 200;

/**
 * Whatever can start formatting, a mention, an emoji, a link or a list. discord.js's escapeMarkdown
 * lets the last four through.
 */
const MARKUP = /[\\*_~`|<>[\]@]|:(?=\S)|^[#+-]|\.(?<=^\d+\.)|(?<=\.(?:gg|com))\//gi;

/** Text that Discord shows as it is, on one line. */
export function escapeText(text: string): string {
  return text.replace(/\s+/g, ' ').trim().replace(MARKUP, '\\$&');
}

export function renderReply(reply: Reply): string {
  const { titles, links, notice, summaries = [], omitted = 0 } = reply;
  const lists = [
    section('Suggested titles', titles.map(renderTitle)),
    section('Related posts', links.map(renderLink)),
    section('Summaries', [
      ...summaries.map(renderSummary),
      ...(omitted ? [`And ${omitted} more; send the rest on their own.`] : []),
    ]),
  ];
  const sections = [notice && escapeText(notice), ...(reply.isTitleFine ? lists.toReversed() : lists)];
  const content = sections.filter(Boolean).join('\n\n');
  if (content.length > MAX_CONTENT && summaries.length > 0)
    return renderReply({ ...reply, summaries: summaries.slice(0, -1), omitted: omitted + 1 });
  if (content.length <= MAX_CONTENT || links.length + titles.length === 0)
    return content.slice(0, MAX_CONTENT);
  return renderReply(
    links.length > 0 ? { ...reply, links: links.slice(0, -1) } : { ...reply, titles: titles.slice(0, -1) },
  );
}

function section(heading: string, lines: string[]): string {
  return lines.length > 0 ? [`**${heading}**`, ...lines].join('\n') : '';
}

function renderTitle(title: string, index: number): string {
  return `${index + 1}. ${escapeText(shorten(title))}`;
}

function renderSummary({ name, summary }: Summary): string {
  return `- **${escapeText(shorten(name))}**: ${escapeText(shorten(summary))}`;
}

/** The URL stands beside the title, so that readers see where a link leads. */
function renderLink({ title, url, state, credit }: Link): string {
  const line = `- ${escapeText(shorten(title))}${state ? ` (${escapeText(state)})` : ''} ${renderUrl(url)}`;
  if (!credit) return line;
  const profile = credit.authorUrl ? ` ${renderUrl(credit.authorUrl)}` : '';
  return `${line} by ${escapeText(credit.author)}${profile} on ${escapeText(credit.source)}`;
}

function renderUrl(url: string): string {
  return `<${new URL(url).href}>`;
}

function shorten(title: string): string {
  const characters = [...title];
  return characters.length > MAX_TITLE ? `${characters.slice(0, MAX_TITLE - 1).join('')}…` : title;
}
