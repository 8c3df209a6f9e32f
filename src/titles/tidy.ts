import { stem } from 'porter2';
import { ngrams } from '../decoding/words.ts';
import { contentWords, specificWords } from '../post/words.ts';

/** Discord's limit for a thread's name; GitHub's is longer. */
const MAX_LENGTH = 100;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}', '“': '”' };
const SMALL_WORDS = new Set(
  'a an the to of in on for with and or is from by as it i not at how when using'.split(' '),
);
const LEADS_ON =
  /(?:[,:;=&|/\\]| -|\.\.\.|…|\w<\w[^>]*| (?:a|an|the|and|or|but|when|because|my|your|than)[.?]?)$/;
const LAST_PREPOSITION = / (?:to|of|in|on|for|with|from|by|as|at|is|are|not|that|if|into|using)[.?]?$/;
/** "What is this for?" and "Cannot log in" are whole. */
const MAY_END_SO = /^(?:what|where|which|who)\b.*\?$|\b(?:(?:log|sign)\w* (?:in|on)|or not)[.?]?$/i;
/** What a name says that the thing is: a HashMap is a map. */
const LAST_PART = /(?<=\p{Ll})\p{Lu}\p{Ll}+(?![\p{L}\p{N}])/gu;

/** Whether a person would wince at it: too long, stuttering, broken off, or with a bracket or quote left open. */
export function isFlawed(title: string): boolean {
  return title.length > MAX_LENGTH || stutters(title) || breaksOff(title) || !isBalanced(title);
}

export function breaksOff(title: string): boolean {
  return LEADS_ON.test(title) || (LAST_PREPOSITION.test(title) && !MAY_END_SO.test(title));
}

/**
 * A word twice in a row, a word that carries meaning twice in four, or a phrase twice anywhere.
 * A version counts as part of its name, as in "Vue 2 to Vue 3", and "side by side" and "another table" as one word.
 */
export function stutters(title: string, phraseWords = 2): boolean {
  const tokens = title
    .toLowerCase()
    .replace(/ (?=v?\d)| by |(?<= another) /g, '_')
    .split(' ')
    .map((word) => word.replace(/^["'(]+|["'),.:?!]+$/g, ''))
    .filter((word) => /\p{L}/u.test(word));
  const phrases = ngrams(tokens, phraseWords);
  return (
    /(?<!\S)(\S+) \1(?![^\s.,?!])/i.test(title) ||
    new Set(phrases).size < phrases.length ||
    tokens.some((word, i) => tokens.slice(i + 1, i + (SMALL_WORDS.has(word) ? 2 : 4)).includes(word))
  );
}

/** A word that carries meaning twice, also in another form or inside a name: "Sorting a sorted array", "A TreeSet in a set". */
export function repeatsWord(title: string): boolean {
  const all = title.split(/[^\p{L}\p{N}]+/u).flatMap(contentWords);
  const stems = all.filter((word) => /\p{L}/u.test(word)).map((word) => stem(word));
  // Names may share it with each other, as in "ArrayList or LinkedList".
  const kinds = (title.match(LAST_PART) ?? []).flatMap(specificWords);
  return new Set(stems).size < stems.length || kinds.some((kind) => stems.includes(stem(kind)));
}

export function isBalanced(title: string): boolean {
  const open: string[] = [];
  for (const character of title) {
    if (character in CLOSERS) open.push(CLOSERS[character]!);
    else if (')]}”'.includes(character) && open.pop() !== character) return false;
  }
  // Quoted parts and apostrophes, as in "can't", "3's" and "users'", leave no mark behind.
  const marks = title.replace(/"[^"]*"|`[^`]*`|(?<!\w)'[^']*'|(?<=\w)'(?=\w)|(?<=s)'/g, '');
  return open.length === 0 && !/["'`]/.test(marks);
}
