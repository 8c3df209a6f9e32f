import MarkdownIt from 'markdown-it';
import { findBareCode } from './bare-code.ts';
import { cleanText } from './clean-text.ts';
import { type Content, InputError } from './content.ts';
import { isFormattingTag, readHtml } from './html.ts';

/** The parser drops whatever lies deeper. A list takes two levels for each of its own. */
const MAX_NESTING = 100;

const markdown = new MarkdownIt({ html: true, maxNesting: MAX_NESTING });
const { escapeHtml } = markdown.utils;

function escapeOtherTags(html: string): string {
  return html.replace(/<(?:\/?([a-z][\w:.-]*)|\?|!(?!--))/gi, (start, name = '') =>
    isFormattingTag(name.toLowerCase()) ? start : escapeHtml(start),
  );
}
markdown.renderer.rules.html_inline = (tokens, i) => escapeOtherTags(tokens[i]!.content);
markdown.renderer.rules.html_block = markdown.renderer.rules.html_inline;
// In posts about code, `__init__` is a name more often than it is bold.
markdown.renderer.rules.strong_open = (tokens, i) => (tokens[i]!.markup === '__' ? '__' : '');
markdown.renderer.rules.strong_close = markdown.renderer.rules.strong_open;

/** Splits Markdown, as GitHub and Stack Overflow read it, into prose and code. Bare code counts as code. */
export function readMarkdown(body: string): Content {
  return readHtml(markdown.render(markBareCode(cleanText(body))));
}

/** Fences each run of bare code, before Markdown can take its `#`, `*` and `<` for formatting. */
function markBareCode(text: string): string {
  const lines = text.split('\n');
  const candidates: (string | null)[] = [...lines];
  for (const { type, map, content, level } of markdown.parse(text, {})) {
    if (level >= MAX_NESTING - 1)
      throw new InputError(`The post nests quotes or lists ${MAX_NESTING} levels deep.`);
    const isMarked = type === 'fence' || (type === 'html_block' && /^\s*<!--|<pre[\s>]/i.test(content));
    if (map && isMarked) candidates.fill(null, map[0], map[1]);
  }
  const isCode = findBareCode(candidates);
  return lines
    .map((line, i) => {
      if (!isCode[i]) return line;
      return `${isCode[i - 1] ? '' : '\n<pre>'}${escapeHtml(line)}${isCode[i + 1] ? '' : '</pre>\n'}`;
    })
    .join('\n');
}

/** A code block that `readMarkdown` gives back unchanged, whatever it holds. */
export function codeBlock(code: string): string {
  return `\n\n<pre>${escapeHtml(code)}</pre>\n\n`;
}
