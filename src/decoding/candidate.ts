/** A distinct text among the samples. */
export interface Candidate {
  text: string;
  /** How many samples gave it. */
  count: number;
}

/** Yields the `eligible` indexes of `candidates`, best first. The others are never chosen, but still vote. */
export type Ranking = (candidates: Candidate[], eligible: number[]) => Generator<number>;

/** Removes and returns the item with the highest score; the earliest wins a tie. */
export function takeBest(items: number[], score: (item: number) => number): number {
  const scores = items.map(score);
  return items.splice(scores.indexOf(Math.max(...scores)), 1)[0]!;
}
