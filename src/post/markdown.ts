import MarkdownIt from 'markdown-it';
import { findBareCode } from './bare-code.ts';
import { cleanText } from './clean-text.ts';
import { type Content, InputError } from './content.ts';
import { isFormattingTag, readHtml } from './html.ts';

/** The parser drops whatever lies deeper. A list takes two levels for each of its own. */
const MAX_NESTING = 100;
const VOID_TAGS = ['br', 'hr', 'img', 'source'];

/** Splits Markdown, as GitHub and Stack Overflow read it, into prose and code. Bare code counts as code. */
export function readMarkdown(body: string, { html = true } = {}): Content {
  const text = cleanText(body);
  const closedTags = new Set([...VOID_TAGS, ...(text.toLowerCase().match(/(?<=<\/)\w+/g) ?? [])]);
  markdown.set({ html });
  return readHtml(markdown.render(markBareCode(text, html), { closedTags, literalMarks: [] }));
}

/** A code block that `readMarkdown` gives back unchanged, whatever it holds. */
export function codeBlock(code: string): string {
  const longestRun = (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `\n\n${fence}\n${code}\n${fence}\n\n`;
}

const markdown = new MarkdownIt({ maxNesting: MAX_NESTING });
const { rules } = markdown.renderer;

function escapeTags(html: string, isMarkup: (name: string) => boolean): string {
  return html.replace(/<(?:\/?([a-z][\w:.-]*)|\?|!(?!--))/gi, (start, name = '') =>
    isMarkup(name.toLowerCase()) ? start : markdown.utils.escapeHtml(start),
  );
}
rules.html_block = (tokens, i) => escapeTags(tokens[i]!.content, isFormattingTag);
// A tag in a sentence that is never closed is being talked about: "How do I centre a <div>?"
rules.html_inline = (tokens, i, _, env) =>
  escapeTags(
    tokens[i]!.content,
    (name) => isFormattingTag(name) && (env!.closedTags as Set<string>).has(name),
  );

// In posts about code, `__init__` is a name and `a*b*c` a product more often than they are emphasis.
rules.em_open = rules.strong_open = (tokens, i, _, env) => {
  const { markup } = tokens[i]!;
  const literal = markup === '__' || /\w/.test(tokens[i - 1]?.content.at(-1) ?? '') ? markup : '';
  (env!.literalMarks as string[]).push(literal);
  return literal;
};
rules.em_close = rules.strong_close = (_tokens, _i, _, env) => (env!.literalMarks as string[]).pop()!;

/** Fences each run of bare code, before Markdown can take its `#`, `*` and `<` for formatting. */
function markBareCode(text: string, html: boolean): string {
  const lines = text.split('\n');
  const candidates: (string | null)[] = [...lines];
  for (const { type, map, content, level } of markdown.parse(text, {})) {
    if (level >= MAX_NESTING - 1)
      throw new InputError(`The post nests quotes or lists ${MAX_NESTING} levels deep.`);
    const isMarked = type === 'fence' || (type === 'html_block' && /^\s*<!--|<pre[\s>]/i.test(content));
    if (map && isMarked) candidates.fill(null, map[0], map[1]);
  }
  if (html) leaveOutComments(candidates);

  const isCode = findBareCode(candidates);
  const parts: string[] = [];
  for (let from = 0, to = 0; from < lines.length; from = to) {
    while (to < lines.length && isCode[to] === isCode[from]) to++;
    const run = lines.slice(from, to).join('\n');
    parts.push(isCode[from] ? codeBlock(run) : run);
  }
  return parts.join('');
}

/** Fencing the end of a comment would leave it open, and hide the rest of the post. */
function leaveOutComments(lines: (string | null)[]): void {
  let isOpen = false;
  for (const [i, line] of lines.entries()) {
    if (line === null) continue;
    const wasOpen: boolean = isOpen;
    const [opens, closes] = [line.lastIndexOf('<!--'), line.lastIndexOf('-->')];
    if (opens !== closes) isOpen = opens > closes && (wasOpen || line.trimStart().startsWith('<!--'));
    if (wasOpen || isOpen) lines[i] = null;
  }
}
