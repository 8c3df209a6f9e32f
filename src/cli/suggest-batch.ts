import { postRow } from '../post/post-row.ts';
import { readRows } from '../post/rows.ts';
import { loadModel, type Model } from '../titles/model.ts';
import { progressCache } from './progress.ts';
import { rowTitles } from './row-titles.ts';
import { type SuggestOptions, suggestionJson } from './suggest.ts';

export async function suggestBatch(file: string, options: SuggestOptions): Promise<void> {
  let model: Model | undefined;
  for await (const row of readRows(file, postRow)) {
    // Not before the first row, so that a wrong file costs no download.
    model ??= await loadModel(options, progressCache());
    const started = performance.now();
    const suggestion = await rowTitles(model, row, options);
    const ms = Math.round(performance.now() - started);
    console.log(
      JSON.stringify({ ...suggestionJson(suggestion, options.explain), ms, declined: suggestion.declined }),
    );
  }
}
