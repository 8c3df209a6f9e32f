/** What every benchmark starts from: a row file, and the model flags of `titlesmith suggest`. */
import { cpus } from 'node:os';
import { Command } from 'commander';
import { type ModelSettings, withModelOptions } from '../src/cli/model-options.ts';
import { type Content, isEmpty, type PostKind } from '../src/post/content.ts';
import { postRow, rowContent, rowKind } from '../src/post/post-row.ts';
import { readRows } from '../src/post/rows.ts';

export interface Post {
  content: Content;
  kind: PostKind;
  title: string;
}

export async function setUp<Own>(
  command = new Command(),
): Promise<{ posts: Post[]; settings: ModelSettings & Own }> {
  withModelOptions(command.argument('<file>', 'JSON Lines of titled posts')).parse();
  const posts: Post[] = [];
  for await (const row of readRows(command.args[0]!, postRow)) {
    const content = rowContent(row);
    if (!isEmpty(content)) posts.push({ content, kind: rowKind(row), title: row.title ?? '' });
  }
  console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.version}`);
  return { posts, settings: command.opts() };
}

/** `count` items, evenly spaced. */
export function spread<Item>(items: Item[], count: number): Item[] {
  const length = Math.min(count, items.length);
  return Array.from({ length }, (_, i) => items[Math.floor(((i + 0.5) * items.length) / length)]!);
}

export const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1]!;

export async function seconds(task: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await task();
  return (performance.now() - started) / 1000;
}
