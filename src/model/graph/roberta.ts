/** The graph of a RoBERTa sentence embedder, with 8-bit matrices. */
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Tensor } from '../safetensors.ts';
import { type ModelFiles, readJson } from '../source.ts';
import { Weights } from '../weights.ts';
import { Graph, type Value } from './builder.ts';
import { multiplyByRow } from './by-row.ts';
import { quantized } from './matrix.ts';
import { WeightFile } from './weight-file.ts';

interface Config {
  num_hidden_layers: number;
  num_attention_heads: number;
  layer_norm_eps: number;
  pad_token_id: number;
}

export async function writeEmbedderGraph(files: ModelFiles, folder: string, name: string): Promise<void> {
  const config = await readJson<Config>(files.baseFolder, 'config.json');
  await mkdir(folder);
  const file = new WeightFile(join(folder, 'weights.bin'));
  try {
    await writeFile(join(folder, name), new Roberta(config, new Weights(files), file).encode());
  } finally {
    file.close();
  }
}

/** From `ids` [1, length] to the first token's state, as a unit `vector`. Activations are [1, length, width]. */
class Roberta {
  readonly #g = new Graph();

  constructor(
    private readonly config: Config,
    private readonly weights: Weights,
    private readonly file: WeightFile,
  ) {}

  encode(): Uint8Array {
    const g = this.#g;
    const last = this.config.num_hidden_layers - 1;
    let x = this.#embed(g.input('ids', 'int32', [1, 'length']));
    for (let i = 0; i < last; i++) x = this.#layer(x, x, `encoder.layer.${i}`);
    const first = g.op('Gather', [x, g.ints([0])], { axis: 1 });
    g.output('vector', g.op('LpNormalization', [this.#layer(first, x, `encoder.layer.${last}`)]));
    return g.encode();
  }

  #embed(ids: Value): Value {
    const g = this.#g;
    const table = (name: string) => {
      const { shape, data } = this.weights.read(`embeddings.${name}_embeddings.weight`);
      return g.weight('float32', shape, this.file.append(data));
    };
    // RoBERTa counts positions from after its padding token.
    const first = g.ints(this.config.pad_token_id + 1);
    const positions = g.op('Range', [first, g.op('Add', [first, g.length(ids, 1)]), g.ints(1)]);
    const placed = g.op('Add', [
      g.op('Gather', [table('word'), ids]),
      g.op('Gather', [table('position'), positions]),
    ]);
    return this.#addAndNorm(placed, g.op('Gather', [table('token_type'), g.ints(0)]), 'embeddings');
  }

  /** `rows` attend to `x`. */
  #layer(rows: Value, x: Value, name: string): Value {
    const g = this.#g;
    const inputs = Object.entries({ query: rows, key: x, value: x }).map(([part, from]) =>
      this.#linear(from, `${name}.attention.self.${part}`),
    );
    const mixed = g.op('ms.MultiHeadAttention', inputs, { num_heads: this.config.num_attention_heads });
    const attention = `${name}.attention.output`;
    const attended = this.#addAndNorm(rows, this.#linear(mixed, `${attention}.dense`), attention);
    const hidden = g.op('ms.Gelu', [this.#linear(attended, `${name}.intermediate.dense`)]);
    return this.#addAndNorm(attended, this.#linear(hidden, `${name}.output.dense`), `${name}.output`);
  }

  #addAndNorm(x: Value, added: Value, name: string): Value {
    const g = this.#g;
    const [gain, bias] = ['weight', 'bias'].map((part) =>
      this.#vector(this.weights.read(`${name}.LayerNorm.${part}`)),
    );
    return g.op('LayerNormalization', [g.op('Add', [x, added]), gain!, bias!], {
      epsilon: { float: this.config.layer_norm_eps },
    });
  }

  #linear(x: Value, name: string): Value {
    const g = this.#g;
    const matrix = this.weights.read(`${name}.weight`);
    const { values, scales } = quantized(matrix);
    const weight = g.weight('int8', matrix.shape.toReversed(), this.file.append(values));
    const product = multiplyByRow(g, x, (rows) =>
      g.op('ms.DynamicQuantizeMatMul', [rows, weight, g.constant('float32', [scales.length], scales)]),
    );
    return g.op('Add', [product, this.#vector(this.weights.read(`${name}.bias`))]);
  }

  #vector({ shape, data }: Tensor): Value {
    return this.#g.constant('float32', shape, data);
  }
}
