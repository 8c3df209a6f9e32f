import { highest, type Ranking } from './candidate.ts';
import { ngrams, tally, words } from './words.ts';

type Bag = Map<string, number>;

/**
 * The paper's maximal marginal ranking (section 2.3): first the title whose bigrams are most frequent
 * on average, then each time the one with the least summed cosine to those chosen (equation 8).
 */
export const mmns: Ranking = (candidates) => {
  const bigrams = candidates.map(({ text }) => ngrams(words(text), 2));
  const frequency: Bag = new Map();
  for (const [i, { count }] of candidates.entries()) {
    for (const bigram of bigrams[i]!) frequency.set(bigram, (frequency.get(bigram) ?? 0) + count);
  }
  const meanFrequency = (i: number) =>
    bigrams[i]!.reduce((sum, bigram) => sum + frequency.get(bigram)!, 0) / (bigrams[i]!.length || 1);

  const bags = bigrams.map(tally);
  const relevance = new Float64Array(candidates.length);
  let isFirst = true;
  return (open) => {
    const chosen = highest(open, isFirst ? meanFrequency : (i) => -relevance[i]!);
    isFirst = false;
    for (const i of open) relevance[i]! += cosine(bags[i]!, bags[chosen]!);
    return chosen;
  };
};

function cosine(a: Bag, b: Bag): number {
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

function dot(a: Bag, b: Bag): number {
  let sum = 0;
  for (const [bigram, count] of a) sum += count * (b.get(bigram) ?? 0);
  return sum;
}
