import { cleanText } from './clean-text.ts';
import type { Content } from './content.ts';
import { codeBlock, readMarkdown } from './markdown.ts';

/** One word that ends the fence's line names the language; anything else is already code. */
const LANGUAGE = /^[\w+.-]+\n/;

/**
 * Splits a Discord message into prose and code. A block there runs from any three backticks to the
 * next three, even in mid-line, and a fence that is never closed is plain text.
 */
export function readDiscord(message: string): Content {
  const parts = cleanText(message).split('```');
  const rewritten = parts.map((part, i) => {
    const isBlock = i % 2 === 1 && i < parts.length - 1;
    if (isBlock) return codeBlock(part.replace(LANGUAGE, ''));
    // Discord has neither tilde fences nor HTML, but it does have mentions and emoji in angle brackets.
    return part.replace(/<(?:[@#][!&]?|a?:\w+:)\d+>/g, '').replace(/^( {0,3})~~~/gm, '$1\\~~~');
  });
  return readMarkdown(rewritten.join(' '), { html: false });
}
