import { Bm25 } from '../eval/bm25.ts';
import type { MethodName } from '../eval/method-names.ts';
import { METHODS, type Trial } from '../eval/methods.ts';
import { KS } from '../eval/title-scores.ts';
import type { Cache } from '../model/hub.ts';
import { type Content, wholeText } from '../post/content.ts';
import { type PostRow, postRow, rowContent } from '../post/post-row.ts';
import { readRows } from '../post/rows.ts';
import { readableContent } from '../similar/post-text.ts';
import { loadModel } from '../titles/model.ts';
import { rowTitles } from './row-titles.ts';
import type { SuggestOptions } from './suggest.ts';

export interface RunOptions extends Omit<SuggestOptions, 'k'> {
  /** The posts whose titles bm25 borrows. */
  corpus?: string;
}

/** Gives a row's titles by each of `methods`. */
export function methodRunner(methods: MethodName[], options: RunOptions, cache: Cache) {
  const count = Math.max(...KS);
  const model = once(() => loadModel(options, cache));
  const earlierTitles = once(async () => {
    const index = new Bm25<string>();
    for await (const row of readRows(options.corpus!, postRow)) {
      const text = wholeText(shownContent(row, options));
      if (row.title && text) index.add(row.title, text);
    }
    return index;
  });

  return async (row: PostRow): Promise<Record<string, string[]>> => {
    const suggestion = once(async () => rowTitles(await model(), row, { ...options, k: count }));
    const trial: Trial = { content: shownContent(row, options), count, model, suggestion, earlierTitles };
    const titles: Record<string, string[]> = {};
    for (const name of methods) titles[name] = await METHODS[name](trial);
    return titles;
  };
}

/** As much of the row as a method is shown. */
export function shownContent(row: PostRow, { codeOnly }: RunOptions): Content {
  const content = readableContent(() => rowContent(row));
  return codeOnly ? { ...content, prose: '' } : content;
}

function once<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let value: Promise<Value> | undefined;
  return () => (value ??= make());
}
