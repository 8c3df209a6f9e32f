/** A distinct text among the samples. */
export interface Candidate {
  text: string;
  /** How many samples gave it. */
  count: number;
}

/**
 * Makes a picker, which on each call takes the best of the `open` indexes of `candidates`, given its earlier picks.
 * Candidates that are never open still vote.
 */
export type Ranking = (candidates: Candidate[]) => (open: number[]) => number;

/** The item with the highest score; the earliest wins a tie. */
export function highest(items: number[], score: (item: number) => number): number {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))]!;
}
