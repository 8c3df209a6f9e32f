import type { Random } from './random.ts';

/** Each pass over the vocabulary lowers the threshold by this factor. */
const THRESHOLD_STEP = 1 / 64;

/** The fewest tokens that together have probability `topP`. Reusable, so that a step allocates nothing. */
export class Nucleus {
  readonly #tokens: Int32Array;
  readonly #weights: Float32Array;
  #size = 0;
  #mass = 0;

  constructor(vocabSize: number) {
    this.#tokens = new Int32Array(vocabSize);
    this.#weights = new Float32Array(vocabSize);
  }

  /** Takes the nucleus of a distribution, without sorting it. */
  select(probabilities: Float32Array, topP: number): void {
    let found = 0;
    // Most nuclei lie wholly above the first threshold; the last one lets every token in.
    for (let threshold = 2 ** -12; ; threshold = threshold < 1e-9 ? 0 : threshold * THRESHOLD_STEP) {
      found = this.#collect(probabilities, threshold);
      if (found >= topP || threshold === 0) break;
    }
    if (this.#size === 0) throw new Error('The model gave no probabilities; its weights may be damaged.');
    this.#mass = found;
    if (found > topP) this.#trim(topP);
  }

  draw(random: Random): number {
    let left = random() * this.#mass;
    for (let i = 0; i < this.#size - 1; i++) {
      left -= this.#weights[i]!;
      if (left < 0) return this.#tokens[i]!;
    }
    return this.#tokens[this.#size - 1]!;
  }

  #collect(probabilities: Float32Array, threshold: number): number {
    const tokens = this.#tokens;
    const weights = this.#weights;
    let size = 0;
    let mass = 0;
    for (let token = 0; token < probabilities.length; token++) {
      const weight = probabilities[token]!;
      if (weight > threshold) {
        tokens[size] = token;
        weights[size++] = weight;
        mass += weight;
      }
    }
    this.#size = size;
    return mass;
  }

  /** Quickselect by mass: everything before `low` is in the nucleus, everything from `high` on is out. */
  #trim(topP: number): void {
    const weights = this.#weights;
    let low = 0;
    let high = this.#size;
    let mass = 0;
    while (low < high && mass < topP) {
      const pivot = weights[(low + high) >> 1]!;
      let above = low;
      let below = high;
      let massAbove = 0;
      for (let i = low; i < below; ) {
        const weight = weights[i]!;
        if (weight > pivot) {
          massAbove += weight;
          this.#swap(i++, above++);
        } else if (weight < pivot) this.#swap(i, --below);
        else i++;
      }
      if (mass + massAbove >= topP) high = above;
      else for (mass += massAbove, low = above; low < below && mass < topP; low++) mass += pivot;
    }
    this.#size = low;
    this.#mass = mass;
  }

  #swap(i: number, j: number): void {
    const token = this.#tokens[i]!;
    const weight = this.#weights[i]!;
    this.#tokens[i] = this.#tokens[j]!;
    this.#weights[i] = this.#weights[j]!;
    this.#tokens[j] = token;
    this.#weights[j] = weight;
  }
}
