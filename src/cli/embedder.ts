import { type Embedder, loadEmbedder } from '../model/embedder.ts';
import { modelSettingsFromEnv } from './model-options.ts';
import { progressCache } from './progress.ts';

/** The embedder in this process, for commands that have no event loop to keep free. */
export function openEmbedder(): Promise<Embedder> {
  return loadEmbedder(modelSettingsFromEnv().threads, progressCache());
}
