import { join } from 'node:path';
import { Tokenizer } from '@huggingface/tokenizers';
import { Tensor } from 'onnxruntime-node';
import { cachedEmbedderGraph } from './graph-cache.ts';
import { type Cache, modelFolder } from './hub.ts';
import { openSession } from './session.ts';
import { EMBEDDER, EMBEDDER_BASE, MODELS_FOLDER } from './shipped.ts';
import { BASE_WEIGHTS, readJson } from './source.ts';

const MAX_TOKENS = 256;
/** Tokenizing more than could fit is wasted. */
const MAX_CHARACTERS = 6 * MAX_TOKENS;

export interface Embedder {
  name: string;
  /** A unit vector for each text. */
  embed(texts: string[]): Promise<Float32Array[]>;
}

export async function loadEmbedder(threads: number, cache: Cache): Promise<Embedder> {
  const baseFolder = await modelFolder(EMBEDDER_BASE, ['config.json', 'tokenizer.json', BASE_WEIGHTS], cache);
  const tokenizer = new Tokenizer(await readJson<object>(baseFolder, 'tokenizer.json'), {});
  const adapter = { folder: join(MODELS_FOLDER, 'embedder'), pieces: [] };
  const graph = await cachedEmbedderGraph({ baseFolder, adapter }, cache);
  const session = await openSession(graph, { device: 'cpu', threads }, { keepsScratch: true });

  async function embedOne(text: string): Promise<Float32Array> {
    const { ids } = tokenizer.encode(text.slice(0, MAX_CHARACTERS));
    // The last token is the separator, which a cut text needs too.
    const kept = Int32Array.from([...ids.slice(0, -1).slice(0, MAX_TOKENS - 1), ids.at(-1)!]);
    const { vector } = await session.run({ ids: new Tensor(kept, [1, kept.length]) });
    return vector!.data as Float32Array;
  }

  return {
    name: EMBEDDER,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      // One at a time: no padding, and a text's vector never depends on the others.
      for (const text of texts) vectors.push(await embedOne(text));
      return vectors;
    },
  };
}
