/** The words of a post as the search compares them. Stores keep these, so a change here needs a migration. */
import { crc32 } from 'node:zlib';
import { stemmer } from 'stemmer';
import { allContentWords } from '../post/words.ts';
import type { PostText } from '../store/posts.ts';

/** Each number is a word's hash, followed by `LEVEL_BITS` that say how much the word counts in its post. */
export type Terms = Uint32Array;

const LEVEL_BITS = 4;
const LEVELS = Array.from({ length: 2 ** LEVEL_BITS }, (_, level) => 2 ** (-level / 2.5));
/** Each field counts as a whole, so that a long log does not drown the title. */
const FIELDS = { title: 1, prose: 0.8, code: 0.5 };
const MAX_FIELD_LENGTH = 3000;

const COMPOUND = /\w+(?:(?:[./-]|::)\w+)*/g;
const CAMEL_CASE = /(?<![a-z\d])[a-z]*[A-Z][a-zA-Z]*(?![a-z\d])/g;
const HUMP = /[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]{2,}/g;
const REFERENCE = /(?<=(?<![\w&])#|\/issues\/)\d+\b/g;

export const hashOf = (term: number) => term >>> LEVEL_BITS;
export const weightOf = (term: number) => LEVELS[term & (LEVELS.length - 1)]!;

/** The hash that every post has which refers to the post with this key. */
export const referenceHash = (key: string) => hashOf(crc32(`#${key}`));

export function termsOf(text: PostText): Terms {
  const weights = new Map<number, number>();
  for (const [field, share] of Object.entries(FIELDS) as [keyof PostText, number][]) {
    const counts = new Map<number, number>();
    const start = text[field].slice(0, MAX_FIELD_LENGTH);
    // In code, "#12" is a stack frame.
    const references = field === 'code' ? [] : (start.match(REFERENCE) ?? []).map(referenceHash);
    for (const hash of [...wordsOf(start).map((word) => hashOf(crc32(word))), ...references])
      counts.set(hash, (counts.get(hash) ?? 0) + 1);
    const length = Math.hypot(...[...counts.values()].map(damped));
    for (const [hash, count] of counts)
      weights.set(hash, (weights.get(hash) ?? 0) + (share * damped(count)) / length);
  }
  return Uint32Array.from(weights, ([hash, weight]) => (hash << LEVEL_BITS) | levelOf(weight));
}

/** Stems, and names such as `std::fs::read` or `parseConfig` both whole and in parts. */
function wordsOf(text: string): string[] {
  const compounds = (text.match(COMPOUND) ?? []).filter((name) => /[\W_]/.test(name));
  const humps = (text.match(CAMEL_CASE) ?? []).map((name) => name.match(HUMP) ?? []);
  const parts = humps.filter(({ length }) => length > 1).flat();
  return [
    ...allContentWords(`${text} ${parts.join(' ')}`).map(stemmer),
    ...compounds.map((name) => name.toLowerCase()),
  ];
}

const damped = (count: number) => 1 + Math.log(count);

function levelOf(weight: number): number {
  const level = LEVELS.findIndex((value) => value <= weight);
  return level < 0 ? LEVELS.length - 1 : level;
}
