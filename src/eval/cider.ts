import { ngrams, tally } from '../decoding/words.ts';
import type { Pair } from './pair.ts';

const ORDERS = [1, 2, 3, 4];
const LENGTH_SIGMA = 6;

/** Each pair's CIDEr-D, as the COCO caption scorer gives it: an n-gram weighs more the fewer references have it. */
export function cider(pairs: Pair[]): number[] {
  const holders = tally(
    pairs.flatMap(({ reference }) => ORDERS.flatMap((n) => [...new Set(ngrams(reference, n))])),
  );
  const vector = (tokens: string[], n: number) =>
    new Map(
      [...tally(ngrams(tokens, n))].map(([gram, count]) => [
        gram,
        count * Math.log(pairs.length / (holders.get(gram) ?? 1)),
      ]),
    );

  return pairs.map(({ guess, reference }) => {
    let sum = 0;
    for (const n of ORDERS) {
      const [guessed, wanted] = [vector(guess, n), vector(reference, n)];
      let shared = 0;
      for (const [gram, weight] of wanted) shared += Math.min(guessed.get(gram) ?? 0, weight) * weight;
      sum += shared / (Math.hypot(...guessed.values()) * Math.hypot(...wanted.values()) || 1);
    }
    const gap = ngrams(guess, 2).length - ngrams(reference, 2).length;
    return (10 * sum * Math.exp(-(gap ** 2) / (2 * LENGTH_SIGMA ** 2))) / ORDERS.length;
  });
}
