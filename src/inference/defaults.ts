import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { MODELS_FOLDER } from '../model/shipped.ts';

/** The first of each is the default. */
export const TITLE_MODELS = ['best', 'fast'];
export const SUMMARY_MODELS = ['t5', 'topnn'];

/** A step's matrices are too small to keep more cores busy. */
const MAX_THREADS = 8;
export const RUNTIME = {
  device: 'auto',
  precision: 'int8',
  threads: Math.min(availableParallelism(), MAX_THREADS),
} as const;

/** docs/quality.md and docs/summaries.md say why these. */
export const TITLE_DECODING = { samples: 200, topP: 0.8, temperature: 0.7, ranking: 'coverage' } as const;
export const SUMMARY_DECODING = { samples: 64, topP: 0.9, temperature: 0.8, ranking: 'coverage' } as const;

/** The folder of a shipped model. Any other name is left as it is. */
export function locateModel(name: string): string {
  return [...TITLE_MODELS, ...SUMMARY_MODELS].includes(name) ? join(MODELS_FOLDER, name) : name;
}

/** How to name a folder, which may be called as a shipped model is. */
export function modelName(folder: string): string {
  return locateModel(folder) === folder ? folder : `./${folder}`;
}
