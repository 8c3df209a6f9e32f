import { join } from 'node:path';
import { Safetensors, type Tensor } from './safetensors.ts';
import { ADAPTER_WEIGHTS, BASE_WEIGHTS, type ModelFiles } from './source.ts';

export const EMBEDDINGS = 'shared.weight';
export const OUTPUT_LAYER = 'lm_head.weight';

/** A base's weights with its adapter merged in, by their names in transformers. */
export class Weights {
  readonly #base: Safetensors;
  readonly #adapter: Safetensors | undefined;
  readonly #newRows: number[];

  constructor({ baseFolder, adapter }: ModelFiles) {
    this.#base = new Safetensors(join(baseFolder, BASE_WEIGHTS));
    this.#adapter = adapter && new Safetensors(join(adapter.folder, ADAPTER_WEIGHTS));
    this.#newRows = adapter?.pieces.map(({ id }) => id) ?? [];
  }

  /** Each tensor once: the encoder's and decoder's embeddings are other names for the shared ones. */
  shapes(): Map<string, number[]> {
    const names = this.#base.names().filter((name) => !name.includes('embed_tokens'));
    return new Map(names.map((name) => [name, this.#base.shape(name)]));
  }

  read(name: string): Tensor {
    // Whether the output layer is tied shows in the file; config.json can be wrong about it.
    if (name === OUTPUT_LAYER && !this.#base.has(name)) return this.read(EMBEDDINGS);
    const tensor = this.#base.read(name);
    const adapter = this.#adapter;
    if (adapter?.has(`${name}.up`))
      addProduct(tensor, adapter.read(`${name}.up`), adapter.read(`${name}.down`));
    if (adapter?.has(`${name}.rows`)) {
      const width = tensor.shape[1]!;
      const { data } = adapter.read(`${name}.rows`);
      for (const [i, id] of this.#newRows.entries())
        tensor.data.set(data.subarray(i * width, (i + 1) * width), id * width);
    }
    return tensor;
  }
}

/** weight [outputs, inputs] += up [outputs, rank] × down [rank, inputs] */
function addProduct(weight: Tensor, up: Tensor, down: Tensor): void {
  const [outputs, inputs] = weight.shape as [number, number];
  const rank = down.shape[0]!;
  if (up.shape[0] !== outputs || down.shape[1] !== inputs)
    throw new Error('The adapter was trained on another base.');
  const [target, rows] = [weight.data, down.data];
  for (let o = 0; o < outputs; o++) {
    for (let r = 0; r < rank; r++) {
      const factor = up.data[o * rank + r]!;
      for (let i = 0; i < inputs; i++) target[o * inputs + i]! += factor * rows[r * inputs + i]!;
    }
  }
}
