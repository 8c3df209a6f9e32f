import { setImmediate as nextTurn } from 'node:timers/promises';
import { EMBEDDER } from '../model/shipped.ts';
import type { Models } from './models.ts';
import type { InferenceQueue } from './queue.ts';

/** For a command that does one thing and ends: it has no event loop to keep free, and may never need the title model. */
export function inOwnProcess(models: Models): InferenceQueue {
  return {
    embedder: EMBEDDER,
    ready: true,
    titles: async (job) => (await models.titles([job]))[0]!,
    summaries: (job) => models.summaries(job),
    // The runtime never yields by itself, and downloads must go on meanwhile.
    embed: (texts) => nextTurn().then(() => models.embed(texts)),
    close: async () => {},
  };
}
