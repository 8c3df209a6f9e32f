/** A vector in eight bits a number: `values` times `scale`. */
export interface SmallVector {
  values: Int8Array;
  scale: number;
}

/** The highest score that `closest` can give, which keeps its counting sort small. */
const SCORE_RANGE = 8192;

export function toSmallVector(vector: Float32Array): SmallVector {
  let largest = 0;
  for (let i = 0; i < vector.length; i++) largest = Math.max(largest, Math.abs(vector[i]!));
  const scale = largest / 127 || 1;
  const values = new Int8Array(vector.length);
  for (let i = 0; i < vector.length; i++) values[i] = Math.round(vector[i]! / scale);
  return { values, scale };
}

/**
 * One bit for each number of each vector: whether it lies above the mean. Scanning these is ten times faster than
 * scanning the vectors, and near enough to choose which few to compare in full.
 */
export class Sketches {
  readonly #means: Float32Array;
  readonly #rowBytes: number;
  readonly #bits: Uint8Array;

  /** The means are those of `sample`, and stay. */
  constructor(
    sample: SmallVector[],
    readonly capacity: number,
  ) {
    const means = new Float32Array(sample[0]!.values.length);
    for (const { values, scale } of sample)
      for (let i = 0; i < means.length; i++) means[i]! += (values[i]! * scale) / sample.length;
    this.#means = means;
    this.#rowBytes = Math.ceil(means.length / 8);
    this.#bits = new Uint8Array(capacity * this.#rowBytes);
  }

  set(row: number, { values, scale }: SmallVector): void {
    const [means, bits, start] = [this.#means, this.#bits, row * this.#rowBytes];
    bits.fill(0, start, start + this.#rowBytes);
    for (let i = 0; i < means.length; i++)
      bits[start + (i >> 3)]! |= +(values[i]! * scale > means[i]!) << (i & 7);
  }

  /** About the `count` closest of the first `rows`, in no order. */
  closest(query: Float32Array, rows: number, count: number): number[] {
    const [table, bits, rowBytes] = [this.#scoreTable(query), this.#bits, this.#rowBytes];
    const scores = new Uint16Array(rows);
    const tally = new Uint32Array(SCORE_RANGE + 1);
    for (let row = 0, at = 0; row < rows; row++) {
      let score = 0;
      for (let byte = 0; byte < rowBytes; byte++) score += table[(byte << 8) | bits[at++]!]!;
      scores[row] = score;
      tally[score]!++;
    }
    let [least, ties] = [SCORE_RANGE, count];
    while (least > 0 && tally[least]! < ties) ties -= tally[least--]!;
    const found: number[] = [];
    for (let row = 0; row < rows; row++)
      if (scores[row]! > least || (scores[row] === least && ties-- > 0)) found.push(row);
    return found;
  }

  /** For each byte of a sketch and each value that it can have: how much of the query agrees with it. */
  #scoreTable(query: Float32Array): Uint16Array {
    const apart = query.map((value, i) => value - this.#means[i]!);
    const scale = SCORE_RANGE / (apart.reduce((sum, value) => sum + Math.abs(value), 0) || 1);
    const table = new Uint16Array(this.#rowBytes << 8);
    for (const [i, value] of apart.entries()) {
      const [weight, wanted, start] = [Math.floor(scale * Math.abs(value)), +(value > 0), (i >> 3) << 8];
      for (let byte = 0; byte < 256; byte++)
        if (((byte >> (i & 7)) & 1) === wanted) table[start + byte]! += weight;
    }
    return table;
  }
}
