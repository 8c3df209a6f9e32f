import { ngrams, tally } from '../decoding/words.ts';

/** Sentence BLEU-4 with NLTK's smoothing method 2, which adds one to both counts of every order but the first. */
export function smoothedBleu(guess: string[], reference: string[]): number {
  let logPrecision = 0;
  for (const n of [1, 2, 3, 4]) {
    const grams = ngrams(guess, n);
    const wanted = tally(ngrams(reference, n));
    let shared = 0;
    for (const [gram, count] of tally(grams)) shared += Math.min(count, wanted.get(gram) ?? 0);
    if (n === 1 && shared === 0) return 0;
    const smoothing = n === 1 ? 0 : 1;
    logPrecision += Math.log((shared + smoothing) / (Math.max(1, grams.length) + smoothing)) / 4;
  }
  const brevity = Math.min(0, 1 - reference.length / guess.length);
  return Math.exp(logPrecision + brevity);
}
