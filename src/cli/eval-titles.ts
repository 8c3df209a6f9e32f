import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { z } from 'zod';
import { describeFaults } from '../eval/faults.ts';
import type { MethodName } from '../eval/method-names.ts';
import { methodTable, scoreTable, scoreTitles } from '../eval/title-scores.ts';
import { InputError } from '../post/content.ts';
import { type PostRow, postRow } from '../post/post-row.ts';
import { readRows } from '../post/rows.ts';
import { progressCache } from './progress.ts';
import { methodRunner, type RunOptions, shownContent } from './run-methods.ts';

export interface EvalOptions extends RunOptions {
  every: number;
  methods?: MethodName[];
  /** Scores the titles in these fields of each row, and runs no model. */
  field?: string[];
  save?: string;
}

type Row = PostRow & { title: string };

export async function evalTitles(file: string, options: EvalOptions): Promise<void> {
  const { field, methods = [options.ranking], save } = options;
  if (methods.includes('bm25') && !options.corpus)
    throw new InputError('bm25 needs --corpus, a file of titled posts.');
  const rows = await scoredRows(file, options);
  if (save && existsSync(save)) throw new InputError(`${save} exists; choose another name.`);

  const cache = progressCache();
  const runMethods = methodRunner(methods, options, cache);
  const titles: Record<string, string[]>[] = [];
  for (const row of rows) {
    titles.push(field ? titlesInFields(row, field) : await runMethods(row));
    if (save) await writeFile(save, `${JSON.stringify({ ...row, ...titles.at(-1) })}\n`, { flag: 'a' });
    if (!field)
      cache.onProgress?.({ task: `Titling ${rows.length} posts`, done: titles.length, total: rows.length });
  }

  const names = field ?? methods;
  const scores = names.flatMap((method) =>
    scoreTitles(
      rows.map(({ title, language }, i) => ({ titles: titles[i]![method]!, reference: title, language })),
    ).map((row) => ({ method, ...row })),
  );
  if (options.json) return console.log(JSON.stringify(scores));
  console.log(`${names.length > 1 ? methodTable(scores) : scoreTable(scores)}\n`);
  const contents = rows.map((row) => shownContent(row, options));
  for (const name of names) {
    console.log(
      `${name}: ${describeFaults(contents.map((content, i) => ({ content, title: titles[i]![name]![0] })))}`,
    );
  }
}

async function scoredRows(file: string, { field = [], every }: EvalOptions): Promise<Row[]> {
  const titles = z.union([z.string(), z.array(z.string())], 'expected a title or a list of them');
  const scored = z.looseObject({
    ...Object.fromEntries(field.map((name) => [name, titles])),
    title: z.string(),
  });
  const rows: Row[] = [];
  let seen = 0;
  let blank = 0;
  for await (const row of readRows(file, postRow.and(scored))) {
    if (!(row.body || row.prose || row.code)?.trim()) blank++;
    else if (seen++ % every === 0) rows.push(row);
  }
  if (rows.length === 0) throw new InputError(`${file} has no row with a post.`);
  if (blank > 0) console.error(`Left out ${blank} of ${seen + blank} rows, which have no body.`);
  return rows;
}

function titlesInFields(row: Row, fields: string[]): Record<string, string[]> {
  return Object.fromEntries(
    fields.map((name) => [name, [(row as Record<string, unknown>)[name]].flat() as string[]]),
  );
}
