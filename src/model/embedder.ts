import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { Tensor } from 'onnxruntime-node';
import { EMBEDDER } from './embedder-name.ts';
import { type Cache, modelFolder } from './hub.ts';
import { openSession } from './session.ts';
import { readJson } from './source.ts';

const GRAPH = 'onnx/model.onnx';
/** What the model was trained on. */
const MAX_TOKENS = 256;
/** Tokenizing more than could fit is wasted. */
const MAX_CHARACTERS = 8 * MAX_TOKENS;

export interface Embedder {
  name: string;
  /** A unit vector for each text. */
  embed(texts: string[]): Promise<Float32Array[]>;
}

export async function loadEmbedder(threads: number, cache: Cache): Promise<Embedder> {
  const folder = await modelFolder(EMBEDDER, ['tokenizer.json', GRAPH], cache);
  const tokenizer = new Tokenizer(await readJson<object>(folder, 'tokenizer.json'), {});
  const session = await openSession(join(folder, GRAPH), { device: 'cpu', threads });

  async function embedOne(text: string): Promise<Float32Array> {
    const { ids } = tokenizer.encode(text.slice(0, MAX_CHARACTERS));
    // The last token is the separator, which a cut text needs too.
    const kept = [...ids.slice(0, -1).slice(0, MAX_TOKENS - 1), ids.at(-1)!];
    const row = (values: number[]) => new Tensor(BigInt64Array.from(values, BigInt), [1, values.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: row(kept),
      attention_mask: row(kept.map(() => 1)),
      token_type_ids: row(kept.map(() => 0)),
    });
    const sum = new Float32Array(states!.dims[2]!);
    (states!.data as Float32Array).forEach((value, i) => {
      sum[i % sum.length]! += value;
    });
    const length = Math.hypot(...sum);
    return sum.map((value) => value / length);
  }

  return {
    name: EMBEDDER,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      // One at a time: no padding, and little memory.
      for (const text of texts) vectors.push(await embedOne(text));
      return vectors;
    },
  };
}
