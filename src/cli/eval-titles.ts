import { z } from 'zod';
import { type Answer, KS, scoreTable, scoreTitles } from '../eval/title-scores.ts';
import { InputError } from '../post/content.ts';
import { type PostRow, postRow } from '../post/post-row.ts';
import { readRows } from '../post/rows.ts';
import { loadModel, type Model } from '../titles/model.ts';
import { progressCache } from './progress.ts';
import { rowTitles } from './row-titles.ts';
import type { SuggestOptions } from './suggest.ts';

export interface EvalOptions extends Omit<SuggestOptions, 'k'> {
  every: number;
  /** Scores the titles in this field of each row, and runs no model. */
  field?: string;
}

export async function evalTitles(file: string, options: EvalOptions): Promise<void> {
  const { field, every } = options;
  const scored = z.object({ title: z.string(), ...(field && { [field]: z.string() }) });
  const rows: (PostRow & { title: string })[] = [];
  let seen = 0;
  let blank = 0;
  for await (const row of readRows(file, postRow.and(scored))) {
    if (!(row.body || row.prose || row.code)?.trim()) blank++;
    else if (seen++ % every === 0) rows.push(row);
  }
  if (rows.length === 0) throw new InputError(`${file} has no row with a post.`);
  if (blank > 0) console.error(`Left out ${blank} of ${seen + blank} rows, which have no body.`);

  const cache = progressCache();
  let model: Model | undefined;
  async function titlesOf(row: PostRow): Promise<string[]> {
    if (field) return [(row as Record<string, string>)[field]!];
    model ??= await loadModel(options, cache);
    cache.onProgress?.({
      task: `Titling ${rows.length} posts`,
      done: answers.length + 1,
      total: rows.length,
    });
    return (await rowTitles(model, row, { ...options, k: Math.max(...KS) })).titles.map(({ text }) => text);
  }
  const answers: Answer[] = [];
  for (const row of rows)
    answers.push({ titles: await titlesOf(row), reference: row.title, language: row.language });

  const scores = scoreTitles(answers);
  console.log(options.json ? JSON.stringify(scores) : scoreTable(scores));
}
