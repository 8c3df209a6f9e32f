import { resolve } from 'node:path';
import { env, LogLevel, pipeline } from '@huggingface/transformers';
import { EMBEDDER } from './embedder-name.ts';
import { type Cache, modelFolder } from './hub.ts';

// This is also the runtime's log level, which would print each device that `auto` tries and does not find.
env.logLevel = LogLevel.NONE;

const FILES = ['config.json', 'tokenizer.json', 'tokenizer_config.json', 'onnx/model.onnx'];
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
  const extract = await pipeline('feature-extraction', resolve(await modelFolder(EMBEDDER, FILES, cache)), {
    dtype: 'fp32',
    local_files_only: true,
    // Its threads would go on spinning while titles need the cores.
    session_options: { intraOpNumThreads: threads, extra: { session: { force_spinning_stop: '1' } } },
  });
  Object.defineProperty(extract.tokenizer, 'model_max_length', { value: MAX_TOKENS });
  return {
    name: EMBEDDER,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      // On a CPU, one at a time is as fast as a padded batch, and needs less memory.
      for (const text of texts) {
        const { data } = await extract(text.slice(0, MAX_CHARACTERS), { pooling: 'mean', normalize: true });
        vectors.push(data as Float32Array);
      }
      return vectors;
    },
  };
}
