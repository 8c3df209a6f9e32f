import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { z } from 'zod';
import type { SummaryMethod } from '../eval/method-names.ts';
import { scoreSummaries, summaryTable } from '../eval/summary-scores.ts';
import { InputError } from '../post/content.ts';
import { readRows } from '../post/rows.ts';
import { asSentence } from '../summary/choose.ts';
import { Summarizer } from '../summary/summarizer.ts';
import { type SummaryRow, summaryRow } from '../summary/summary-row.ts';
import { tokens } from '../summary/tokens.ts';
import { progressCache } from './progress.ts';
import type { SummarizeOptions } from './summarize.ts';

interface EvalOptions extends SummarizeOptions {
  every: number;
  methods?: SummaryMethod[];
  /** Scores the summaries in these fields of each row, and runs no model. */
  field?: string[];
  save?: string;
}

/** A nucleus this small holds only the likeliest token. */
const GREEDY = { samples: 1, topP: 0.001 };

export async function evalSummaries(file: string, options: EvalOptions): Promise<void> {
  const { field, methods = [options.ranking, 'split-name'], every, save } = options;
  const schema = summaryRow.extend(Object.fromEntries((field ?? []).map((name) => [name, z.string()])));
  const rows: SummaryRow[] = [];
  let seen = 0;
  for await (const row of readRows(file, schema)) if (seen++ % every === 0) rows.push(row as SummaryRow);
  if (rows.length === 0) throw new InputError(`${file} has no rows.`);
  if (save && existsSync(save)) throw new InputError(`${save} exists; choose another name.`);

  if (!field) {
    const cache = progressCache();
    const summarizer = await Summarizer.open(options, cache);
    for (const [i, row] of rows.entries()) {
      for (const method of methods) row[method] = await summaryBy(method, row, summarizer, options);
      if (save) await writeFile(save, `${JSON.stringify(row)}\n`, { flag: 'a' });
      cache.onProgress?.({ task: `Summarising ${rows.length} methods`, done: i + 1, total: rows.length });
    }
  }
  const column = (name: string) => rows.map((row) => row[name] as string);
  const scores = (field ?? methods).map((method) => ({
    method,
    ...scoreSummaries(column(method), column('summary')),
  }));
  const declined = column(scores[0]!.method).filter((summary) => !summary).length;
  console.log(
    options.json
      ? JSON.stringify(scores)
      : `${summaryTable(scores)}\n\n${rows.length} methods, of which ${declined} got no summary.`,
  );
}

async function summaryBy(
  method: SummaryMethod,
  row: SummaryRow,
  summarizer: Summarizer,
  options: EvalOptions,
): Promise<string> {
  if (method !== 'split-name') {
    const decoding = method === 'greedy' ? GREEDY : { ranking: method };
    return (await summarizer.summarizeRow(row, { ...options, ...decoding })).summary;
  }
  const found = summarizer.methodOf(row);
  return found instanceof InputError ? '' : asSentence(tokens(found.method.name).join(' '));
}
