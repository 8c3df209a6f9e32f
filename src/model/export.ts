import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeSafetensors } from './safetensors.ts';
import { BASE_WEIGHTS, type ModelSource } from './source.ts';
import { Weights } from './weights.ts';

/** Writes the base with its adapter merged in, in Hugging Face's layout. */
export async function exportModel(source: ModelSource, folder: string): Promise<void> {
  await mkdir(folder, { recursive: true });
  const weights = new Weights(source);
  writeSafetensors(join(folder, BASE_WEIGHTS), weights.shapes(), (name) => weights.read(name));
  await writeModelFiles(source, folder);
}

/** All of a whole model's folder but its weights. */
export async function writeModelFiles(source: ModelSource, folder: string): Promise<void> {
  const { tokenizerJson } = source;
  const special = (...names: string[]) =>
    tokenizerJson.added_tokens.find(({ content }) => names.includes(content))?.content;
  // Added to the text: parsing and writing it again would turn 1.0 into 1, which transformers refuses.
  const config = await readFile(join(source.baseFolder, 'config.json'), 'utf8');
  const ours = JSON.stringify({
    titlesmith_input_tokens: source.inputTokens,
    titlesmith_languages: source.languages,
  });
  const theirs = config.replace(/,\s*"titlesmith_\w+":\s*(?:\d+|\[[^\]]*\])/g, '');
  await writeFile(join(folder, 'config.json'), theirs.replace(/\s*}\s*$/, `,\n  ${ours.slice(1, -1)}\n}\n`));
  const files = {
    'generation_config.json': {
      decoder_start_token_id: source.config.startToken,
      eos_token_id: source.config.endToken,
      pad_token_id: source.config.startToken,
    },
    'tokenizer.json': tokenizerJson,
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
