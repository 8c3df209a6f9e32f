import { ngrams, tally } from '../decoding/words.ts';
import type { Pair } from './pair.ts';

/** Sentence BLEU-4 with NLTK's smoothing method 2, which adds one to both counts of every order but the first. */
export function smoothedBleu(guess: string[], reference: string[]): number {
  let logPrecision = 0;
  for (const n of [1, 2, 3, 4]) {
    const { shared, guessed } = overlap({ guess, reference }, n);
    if (n === 1 && shared === 0) return 0;
    const smoothing = n === 1 ? 0 : 1;
    logPrecision += Math.log((shared + smoothing) / (guessed + smoothing)) / 4;
  }
  const brevity = Math.min(0, 1 - reference.length / guess.length);
  return Math.exp(logPrecision + brevity);
}

/** BLEU-4 as NLTK's corpus_bleu gives it: the counts of all pairs are added up first. */
export function corpusBleu(pairs: Pair[]): number {
  const sum = (count: (pair: Pair) => number) => pairs.reduce((total, pair) => total + count(pair), 0);
  let logPrecision = 0;
  for (const n of [1, 2, 3, 4])
    logPrecision +=
      Math.log(sum((pair) => overlap(pair, n).shared) / sum((pair) => overlap(pair, n).guessed)) / 4;
  const brevity = Math.min(
    0,
    1 - sum(({ reference }) => reference.length) / sum(({ guess }) => guess.length),
  );
  return Math.exp(logPrecision + brevity) || 0;
}

function overlap({ guess, reference }: Pair, n: number): { shared: number; guessed: number } {
  const grams = ngrams(guess, n);
  const wanted = tally(ngrams(reference, n));
  let shared = 0;
  for (const [gram, count] of tally(grams)) shared += Math.min(count, wanted.get(gram) ?? 0);
  return { shared, guessed: Math.max(1, grams.length) };
}
