import type { Loans, Tokenizer } from '../model/tokenizer.ts';
import type { MethodText } from './methods.ts';
import { tokens, WORD } from './tokens.ts';

/** Topic words come from this many of the class's topics. */
const TOPICS = 2;
/** Tokenizing more than could fit is wasted. */
const CHARACTERS_A_TOKEN = 12;
const PART = new RegExp(`${WORD.source}|\\d+|[(),;]|[!=<>]=|&&|\\[\\]`, 'gu');
const NOISE = /\b(?:final\b|this\.)|@\w+|\(\)|\bthrows [\w., ]+$/g;

/** T5 has read English, not code. So names are split into words, and most punctuation goes. */
function plain(code: string): string {
  const parts = code.replace(NOISE, ' ').match(PART) ?? [];
  return parts
    .map((part) => (/^\p{Lu}\p{Ll}/u.test(part) ? part.toLowerCase() : part))
    .join(' ')
    .replaceAll('[]', 'array')
    .replace(/ ([,;)])/g, '$1');
}

/** What a T5 model reads of a method. Its body comes last, since that is what gets cut. */
export function t5Input(
  { name, owner, modifiers, signature, body }: MethodText,
  topics: number[],
  labels: string[][],
  tokenizer: Pick<Tokenizer, 'encode' | 'opening' | 'end'>,
  limit: number,
  loans: Loans,
): number[] {
  const cut = (code: string) => code.slice(0, CHARACTERS_A_TOKEN * limit);
  const kind = name === owner ? 'constructor' : tokens(modifiers).includes('static') ? 'function' : 'method';
  const text = [
    `Describe ${kind}: ${plain(cut(signature))}`,
    `Class: ${cut(owner)}`,
    `Topics: ${topics
      .slice(0, TOPICS)
      .flatMap((topic) => labels[topic]!)
      .join(' ')}`,
    `Code: ${plain(cut(body)).replace(/ ?[()]/g, '')}`,
  ].join('. ');
  const { opening, end } = tokenizer;
  return [...[...opening, ...tokenizer.encode(text, loans)].slice(0, limit - 1), end];
}
