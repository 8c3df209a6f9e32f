import { InputError } from '../post/content.ts';
import { type PostRow, postRow } from '../post/post-row.ts';
import { readRows } from '../post/rows.ts';
import { type Example, type ExampleOptions, orderRows, toExample } from './examples.ts';

/** Up to `count` examples, taken from the files in turn so that each has an equal share. */
export async function prepareExamples(
  files: string[],
  count: number,
  options: ExampleOptions,
): Promise<Example[]> {
  const sources: Iterator<Example>[] = [];
  for (const file of files) {
    const rows: PostRow[] = [];
    for await (const row of readRows(file, postRow)) rows.push(row);
    sources.push(usable(orderRows(rows, options.random), options));
  }
  const examples: Example[] = [];
  while (sources.length > 0 && examples.length < count) {
    const source = sources.shift()!;
    const next = source.next();
    if (next.done) continue;
    examples.push(next.value);
    sources.push(source);
  }
  if (examples.length === 0)
    throw new InputError('No row has both a post and a title of three words or more.');
  return examples;
}

function* usable(rows: PostRow[], options: ExampleOptions): Generator<Example> {
  for (const row of rows) {
    try {
      const example = toExample(row, options);
      if (example) yield example;
    } catch (error) {
      // A post that the bot would refuse is no lesson.
      if (!(error instanceof InputError)) throw error;
    }
  }
}
