import type { Indexed } from '../store/embeddings.ts';
import { dot } from './dot.ts';
import { Sketches, type SmallVector, toSmallVector } from './sketches.ts';
import { hashOf, referenceHash, type Terms } from './terms.ts';

/** How many vectors a search compares in full. */
const SHORT_LIST = 2000;
/** One Map holds 16 million entries at most, and a million posts can have more words. */
const COUNT_MAPS = 16;

export interface Entry extends SmallVector {
  id: number;
  createdAt: number | null;
  terms: Terms;
  /** The hash by which other posts refer to it. */
  reference: number;
}

/** What a search needs of one collection, in memory. Words are counted here alone, so no other collection sways it. */
export class PostIndex {
  readonly #entries: Entry[] = [];
  readonly #rowOf = new Map<number, number>();
  readonly #counts = Array.from({ length: COUNT_MAPS }, () => new Map<number, number>());
  /** Made when the entries outgrow the short list, and again when they outgrow these. */
  #sketches: Sketches | undefined;

  get size(): number {
    return this.#entries.length;
  }

  /** How many posts have the word. */
  postsWith(hash: number): number {
    return this.#counts[hash % COUNT_MAPS]!.get(hash) ?? 0;
  }

  put({ id, key, createdAt, vector, terms }: Indexed): void {
    this.remove(id);
    const { values, scale } = toSmallVector(vector);
    this.#add({ id, createdAt, terms, reference: referenceHash(key), values, scale });
    if (this.size <= (this.#sketches?.capacity ?? SHORT_LIST)) return;
    const stride = Math.floor(this.size / SHORT_LIST);
    const sample = this.#entries.filter((_, row) => row % stride === 0);
    this.#sketches = new Sketches(sample, 4 * this.size);
    for (const [row, entry] of this.#entries.entries()) this.#sketches.set(row, entry);
  }

  remove(id: number): void {
    const row = this.#rowOf.get(id);
    if (row === undefined) return;
    this.#rowOf.delete(id);
    this.#count(this.#entries[row]!.terms, -1);
    const last = this.#entries.pop()!;
    if (row < this.size) this.#place(last, row);
  }

  /** Runs `work` as if the post were not here. */
  without<Result>(id: number | undefined, work: () => Result): Result {
    const entry = this.#entries[this.#rowOf.get(id!) ?? -1];
    if (!entry) return work();
    this.remove(entry.id);
    try {
      return work();
    } finally {
      this.#add(entry);
    }
  }

  /** Closest first. */
  nearest(vector: Float32Array, count: number): { entry: Entry; cosine: number }[] {
    const rows = this.#sketches?.closest(vector, this.size, SHORT_LIST);
    return (rows?.map((row) => this.#entries[row]!) ?? this.#entries)
      .map((entry) => ({ entry, cosine: entry.scale * dot(vector, entry.values) }))
      .sort((a, b) => b.cosine - a.cosine || a.entry.id - b.entry.id)
      .slice(0, count);
  }

  #add(entry: Entry): void {
    this.#count(entry.terms, 1);
    this.#place(entry, this.size);
  }

  #place(entry: Entry, row: number): void {
    this.#entries[row] = entry;
    this.#rowOf.set(entry.id, row);
    if (this.#sketches && row < this.#sketches.capacity) this.#sketches.set(row, entry);
  }

  #count(terms: Terms, change: 1 | -1): void {
    for (let i = 0; i < terms.length; i++) {
      const hash = hashOf(terms[i]!);
      const counts = this.#counts[hash % COUNT_MAPS]!;
      const count = (counts.get(hash) ?? 0) + change;
      if (count > 0) counts.set(hash, count);
      else counts.delete(hash);
    }
  }
}
