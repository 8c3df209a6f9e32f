import { highest, type Ranking } from './candidate.ts';
import { ngrams, words } from './words.ts';

const BIGRAM_WEIGHT = 0.5;

/**
 * Treats the samples as guesses at the title that the author would write, and each time takes the
 * candidate that most raises the expected best match: unigram F1 plus half of bigram F1.
 */
export const coverage: Ranking = (candidates) => {
  const size = candidates.length;
  const tokens = candidates.map(({ text }) => words(text));
  const match = new Float32Array(size * size);
  addF1(match, tokens, 1);
  addF1(
    match,
    tokens.map((title) => ngrams(title, 2)),
    BIGRAM_WEIGHT,
  );

  const best = new Float32Array(size);
  function gain(i: number): number {
    let sum = 0;
    for (let j = 0; j < size; j++) sum += candidates[j]!.count * Math.max(0, match[i * size + j]! - best[j]!);
    return sum;
  }
  return (open) => {
    const chosen = highest(open, gain);
    for (let j = 0; j < size; j++) best[j] = Math.max(best[j]!, match[chosen * size + j]!);
    return chosen;
  };
};

/** Adds the weighted F1 of every two sets of terms, visiting only the pairs that share one. */
function addF1(match: Float32Array, titles: string[][], weight: number): void {
  const sets = titles.map((terms) => new Set(terms));
  const sizes = sets.map((set) => set.size);
  const holders = new Map<string, number[]>();
  for (const [i, set] of sets.entries()) {
    for (const term of set) holders.get(term)?.push(i) ?? holders.set(term, [i]);
  }
  for (const sharing of holders.values()) {
    for (const i of sharing) {
      for (const j of sharing) match[i * titles.length + j]! += (2 * weight) / (sizes[i]! + sizes[j]!);
    }
  }
}
