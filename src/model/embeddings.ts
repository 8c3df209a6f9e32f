import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { Tensor } from 'onnxruntime-node';
import { EMBEDDINGS_FILE } from './tensor-names.ts';

/** Looks tokens up in the file. Inside the graphs, the whole table would be in memory once for each session. */
export class Embeddings {
  readonly #file: number;

  constructor(
    folder: string,
    private readonly width: number,
  ) {
    this.#file = openSync(join(folder, EMBEDDINGS_FILE), 'r');
  }

  /** From `tokens` [posts, rows] to [posts, rows, width]. */
  of(tokens: Int32Array, posts: number): Tensor {
    const vectors = new Float32Array(tokens.length * this.width);
    const size = this.width * vectors.BYTES_PER_ELEMENT;
    for (const [i, token] of tokens.entries()) {
      if (readSync(this.#file, vectors, i * size, size, token * size) < size)
        throw new Error("The tokenizer has tokens that the model's weights lack.");
    }
    return new Tensor(vectors, [posts, tokens.length / posts, this.width]);
  }

  close(): void {
    closeSync(this.#file);
  }
}
