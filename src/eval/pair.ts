/** The words of a model's text, and of the author's. */
export interface Pair {
  guess: string[];
  reference: string[];
}
