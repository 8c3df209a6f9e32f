import type { Ranking } from '../decoding/candidate.ts';
import { type DecodedSample, mergeSpellings } from '../titles/choose.ts';
import type { PostNames } from '../titles/names.ts';
import { breaksOff, isBalanced, stutters } from '../titles/tidy.ts';

/** "A list of names to a list of ids" repeats three words, and is sound. */
const PHRASE_WORDS = 4;

/** A model picks its article before it copies a word. In "a and b", it is a name. */
const A_BEFORE_VOWEL = /(?<= )a(?= (?!(?:and|are|as|at|into|one|onto|eu\w*)\b)[aeioAEIO][a-z]{2})/g;

/** The best sentence that is whole and names only what the class has; failing that, the best of all. The others still vote. */
export function chooseSummary(samples: DecodedSample[], names: PostNames, ranking: Ranking): string {
  const candidates = mergeSpellings(samples).map((each) => ({ ...each, text: asSentence(each.text) }));
  if (candidates.length === 0) return '';
  const all = [...candidates.keys()];
  const sound = all.filter((i) => {
    const { text, ended } = candidates[i]!;
    return (
      ended &&
      !stutters(text, PHRASE_WORDS) &&
      !breaksOff(text) &&
      isBalanced(text) &&
      names.invented(text).length === 0
    );
  });
  return candidates[ranking(candidates)(sound.length > 0 ? sound : all)]!.text;
}

/** A name that starts it keeps its small letter. */
export function asSentence(text: string): string {
  return text
    .replace(A_BEFORE_VOWEL, 'an')
    .replace(/^\p{Ll}(?=\p{Ll}*(?![\p{L}\p{N}_]))/u, (first) => first.toUpperCase())
    .replace(/[ .?!]*$/, '.');
}
