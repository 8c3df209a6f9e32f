import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { createAtomically } from '../model/atomic.ts';
import { type ConfigJson, readConfig } from '../model/config.ts';
import { exportModel } from '../model/export.ts';
import { type Cache, modelFolder } from '../model/hub.ts';
import { ADAPTER_WEIGHTS, findModel, type ModelSource, readJson } from '../model/source.ts';
import { Tokenizer } from '../model/tokenizer.ts';
import { missingPieces, type NewPiece, withPieces } from '../model/vocabulary.ts';
import { fingerprint } from './fingerprint.ts';
import type { Trainer } from './job.ts';

/** How CodeT5 is published. */
const OLD_LAYOUT = ['config.json', 'vocab.json', 'merges.txt', 'pytorch_model.bin'];

export interface Base {
  source: ModelSource;
  /** Its files exist only in our cache, so a model that needs them must carry a copy. */
  converted: boolean;
}

/** What training starts from, in the layout that the engine reads. */
export async function findBase(name: string, { cache, runScript }: Trainer): Promise<Base> {
  try {
    return { source: await findModel(name, cache), converted: false };
  } catch (error) {
    const found = await modelFolder(name, ['config.json', 'vocab.json'], cache).catch(() => {
      throw error;
    });
    readConfig(await readJson<ConfigJson>(found, 'config.json'), name);
    const old = await modelFolder(name, OLD_LAYOUT, cache);
    const folder = cachedFolder(cache, join(old, 'pytorch_model.bin'));
    await createAtomically(folder, (draft) => runScript('convert.py', old, draft));
    return { source: await findModel(folder, cache), converted: true };
  }
}

/** The pieces that the base's vocabulary gets, and a tokenizer that has them. */
export function vocabularyOf({ source }: Base): { pieces: NewPiece[]; tokenizer: Tokenizer } {
  const { tokenizerJson, adapter, config } = source;
  const pieces = adapter?.pieces ?? missingPieces(tokenizerJson);
  return { pieces, tokenizer: new Tokenizer(withPieces(tokenizerJson, pieces), config.endToken) };
}

/** Full fine-tuning starts from one set of weights. */
export async function merged(source: ModelSource, cache: Cache): Promise<ModelSource> {
  if (!source.adapter) return source;
  const folder = cachedFolder(cache, join(source.adapter.folder, ADAPTER_WEIGHTS));
  await createAtomically(folder, (draft) => exportModel(source, draft));
  return findModel(folder, cache);
}

function cachedFolder(cache: Cache, madeFrom: string): string {
  const { size, mtimeMs } = statSync(madeFrom);
  return join(cache.folder, 'bases', fingerprint([`${resolve(madeFrom)} ${size} ${mtimeMs}`]));
}
