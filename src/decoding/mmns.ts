import { type Candidate, takeBest } from './candidate.ts';
import { ngrams, tally, words } from './words.ts';

type Bag = Map<string, number>;

/**
 * The paper's maximal marginal ranking (section 2.3): first the title whose bigrams are most frequent
 * on average, then each time the one with the least summed cosine to those chosen (equation 8).
 */
export function* mmns(candidates: Candidate[], eligible: number[]): Generator<number> {
  const bigrams = candidates.map(({ text }) => ngrams(words(text), 2));
  const frequency: Bag = new Map();
  for (const [i, { count }] of candidates.entries()) {
    for (const bigram of bigrams[i]!) frequency.set(bigram, (frequency.get(bigram) ?? 0) + count);
  }
  const meanFrequency = (i: number) =>
    bigrams[i]!.reduce((sum, bigram) => sum + frequency.get(bigram)!, 0) / (bigrams[i]!.length || 1);

  const bags = bigrams.map(tally);
  const relevance = new Float64Array(candidates.length);
  const left = [...eligible];
  while (left.length > 0) {
    const chosen = takeBest(left, left.length === eligible.length ? meanFrequency : (i) => -relevance[i]!);
    yield chosen;
    for (const i of left) relevance[i]! += cosine(bags[i]!, bags[chosen]!);
  }
}

function cosine(a: Bag, b: Bag): number {
  return dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1);
}

function dot(a: Bag, b: Bag): number {
  let sum = 0;
  for (const [bigram, count] of a) sum += count * (b.get(bigram) ?? 0);
  return sum;
}
