import { InputError } from '../post/content.ts';
import { isOtherLanguage, JAVA_ONLY } from '../post/java-file.ts';
import type { Summary } from '../post/post.ts';
import { readRows } from '../post/rows.ts';
import { Summarizer } from '../summary/summarizer.ts';
import { methodRow } from '../summary/summary-row.ts';
import type { ModelSettings } from './model-options.ts';
import { progressCache } from './progress.ts';
import { readPost } from './read-post.ts';
import { StatusLine } from './status-line.ts';

export interface SummarizeOptions extends ModelSettings {
  seed: number;
  json?: boolean;
}

export async function summarize(file: string, options: SummarizeOptions): Promise<void> {
  if (isOtherLanguage(file)) throw new InputError(JAVA_ONLY);
  const code = await readPost(file);
  const summarizer = await Summarizer.open(options, progressCache());
  const summaries: Summary[] = [];
  const methods = summarizer.methods({ code: [code] });
  const status = new StatusLine();
  for (const method of methods) {
    const found = await summarizer.summarize(method, options);
    summaries.push(found);
    if (options.json) status.show(`Summarised ${summaries.length} of ${methods.length} methods`);
    else console.log(`${found.name} (line ${found.line}): ${found.summary}`);
  }
  status.clear();
  if (options.json) console.log(JSON.stringify({ summaries }));
}

export async function summarizeBatch(file: string, options: SummarizeOptions): Promise<void> {
  const summarizer = await Summarizer.open(options, progressCache());
  for await (const row of readRows(file, methodRow)) {
    await summarizer.writer();
    const started = performance.now();
    const answer = await summarizer.summarizeRow(row, options);
    console.log(JSON.stringify({ ...answer, ms: Math.round(performance.now() - started) }));
  }
}
