import { Parser } from 'htmlparser2';
import { type Content, InputError } from './content.ts';

/** Far deeper than any post that a person writes; the parser slows down with depth. */
const MAX_DEPTH = 500;

const BLOCKS = new Set(
  'p div li ul ol blockquote details summary table thead tbody tr hr h1 h2 h3 h4 h5 h6 dl dt dd'.split(' '),
);
const SPACES = new Set(['br', 'td', 'th']);
const INLINE = new Set(
  'a b i s u em strong del ins code tt kbd samp sub sup span img picture source video pre'.split(' '),
);
const FIELD_LABEL = /^h[2-6]$/;
const CHECKBOX = /^\[[ xX]?\]/;
const NO_RESPONSE = /^no response$/i;

/** True for tags that format a post. Any other, such as the `<String>` of `List<String>`, is text. */
export function isFormattingTag(name: string): boolean {
  return BLOCKS.has(name) || SPACES.has(name) || INLINE.has(name);
}

/** Takes `<pre>` as code and the rest as prose, without comments, images, checklists and empty fields. */
export function readHtml(html: string): Content {
  const paragraphs: string[] = [];
  const code: string[] = [];
  let text = '';
  let depth = 0;
  let preDepth = 0;
  /** Held back until something turns up under it. */
  let heading = '';
  /** Headings and dropped answers: one alone is no form, but what the post says. */
  let formParts = 0;

  function take(): string {
    const taken = text.replace(/\s+/g, ' ').trim();
    text = '';
    return taken;
  }
  function keepHeading(): void {
    if (heading) paragraphs.push(heading);
    heading = '';
  }
  function endParagraph(): void {
    const paragraph = take();
    if (CHECKBOX.test(paragraph) || NO_RESPONSE.test(paragraph)) formParts++;
    else if (paragraph) {
      keepHeading();
      paragraphs.push(paragraph);
    }
  }
  function endCode(): void {
    if (text.trim()) {
      keepHeading();
      code.push(text.trimEnd().replace(/^\n+/, ''));
    }
    text = '';
  }

  const parser = new Parser({
    onopentag(name) {
      if (++depth > MAX_DEPTH) throw new InputError(`The post nests HTML more than ${MAX_DEPTH} deep.`);
      if (preDepth === 0 && (name === 'pre' || BLOCKS.has(name))) endParagraph();
      if (name === 'pre') preDepth++;
      else if (SPACES.has(name)) text += '\n';
    },
    ontext(chunk) {
      text += chunk;
    },
    onclosetag(name) {
      depth--;
      if (name === 'pre' && --preDepth === 0) endCode();
      else if (preDepth > 0) return;
      else if (FIELD_LABEL.test(name)) {
        heading = take();
        formParts++;
      } else if (BLOCKS.has(name)) endParagraph();
    },
  });
  parser.end(html);
  endParagraph();
  if (formParts === 1) keepHeading();
  return { prose: paragraphs.join('\n'), code };
}
