import { tally } from '../decoding/words.ts';

/** Elasticsearch's, which the M3NSCT5 paper uses. */
const [K1, B] = [1.2, 0.75];

const termsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

/** The plain text-search baseline. */
export class Bm25<Item> {
  readonly #items: Item[] = [];
  readonly #lengths: number[] = [];
  /** For each term: an item's index, the term's count in it, the next item's index, and so on. */
  readonly #postings = new Map<string, number[]>();
  #totalLength = 0;

  add(item: Item, text: string): void {
    const terms = termsOf(text);
    const index = this.#items.push(item) - 1;
    this.#lengths.push(terms.length);
    this.#totalLength += terms.length;
    for (const [term, count] of tally(terms)) {
      this.#postings.get(term)?.push(index, count) ?? this.#postings.set(term, [index, count]);
    }
  }

  /** Best first. */
  search(text: string, count: number): Item[] {
    const size = this.#items.length;
    const scores = new Float64Array(size);
    for (const [term, repeats] of tally(termsOf(text))) {
      const postings = this.#postings.get(term) ?? [];
      const weight = repeats * Math.log((size + 1) / (postings.length / 2 + 0.5));
      for (let i = 0; i < postings.length; i += 2) {
        const [index, found] = [postings[i]!, postings[i + 1]!];
        const length = (this.#lengths[index]! * size) / this.#totalLength;
        scores[index]! += (weight * found) / (found + K1 * (1 - B + B * length));
      }
    }
    const least = Math.max(Number.MIN_VALUE, scores.toSorted().at(-count) ?? 0);
    const best = [...scores.keys()]
      .filter((i) => scores[i]! >= least)
      .sort((a, b) => scores[b]! - scores[a]!);
    return best.slice(0, count).map((i) => this.#items[i]!);
  }
}
