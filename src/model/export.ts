import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeSafetensors } from './safetensors.ts';
import { BASE_WEIGHTS, type ModelSource } from './source.ts';
import { Weights } from './weights.ts';

/** Writes the base with its adapter merged in, in Hugging Face's layout. */
export async function exportModel(source: ModelSource, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const weights = new Weights(source);
  writeSafetensors(join(folder, BASE_WEIGHTS), weights.shapes(), (name) => weights.read(name));

  const special = (...names: string[]) =>
    source.tokenizerJson.added_tokens.find(({ content }) => names.includes(content))?.content;
  const files = {
    'config.json': { ...source.configJson, titlesmith_input_tokens: source.inputTokens },
    'tokenizer.json': source.tokenizerJson,
    // The generic class takes tokenizer.json as it is; T5's own would put the sentinels back.
    'tokenizer_config.json': {
      tokenizer_class: 'PreTrainedTokenizerFast',
      bos_token: special('<s>'),
      eos_token: special('</s>'),
      pad_token: special('<pad>'),
      unk_token: special('<unk>'),
    },
  };
  for (const [name, json] of Object.entries(files)) await writeFile(join(folder, name), JSON.stringify(json));
}
