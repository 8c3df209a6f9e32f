import { basename } from 'node:path';
import { comparison } from '../eval/comparison.ts';
import type { Answer } from '../eval/title-scores.ts';
import type { PostRow } from '../post/post-row.ts';
import { closeModel, loadModel } from '../titles/model.ts';
import type { ModelSettings } from './model-options.ts';
import { progressCache } from './progress.ts';
import { rowTitles } from './row-titles.ts';

/** Titles the same posts with both models, and says in Markdown which did better. */
export async function compareModels(
  tuned: string,
  rival: ModelSettings,
  rows: PostRow[],
  codeOnly: boolean | undefined,
): Promise<string> {
  const cache = progressCache();
  async function answersOf(folder: string) {
    const options = { ...rival, model: folder, k: 3, seed: 0, codeOnly };
    const model = await loadModel(options, cache);
    const name = basename(folder);
    const answers: Answer[] = [];
    for (const row of rows) {
      const { titles } = await rowTitles(model, row, options);
      answers.push({ titles: titles.map(({ text }) => text), reference: row.title! });
      cache.onProgress?.({
        task: `Titling held-out posts with ${name}`,
        done: answers.length,
        total: rows.length,
      });
    }
    await closeModel(model);
    return { name, answers };
  }
  return comparison(await answersOf(tuned), await answersOf(rival.model));
}
