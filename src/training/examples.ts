import type { Random } from '../decoding/random.ts';
import { isEmpty } from '../post/content.ts';
import { type PostRow, rowContent, rowKind } from '../post/post-row.ts';
import { MAX_TITLE_TOKENS } from '../titles/limits.ts';
import { type InputTokenizer, modelInput } from '../titles/model-input.ts';

export interface Example {
  input: number[];
  labels: number[];
}

export interface ExampleOptions {
  tokenizer: InputTokenizer;
  inputTokens: number;
  /** How many of the posts with code lose their prose, since people also ask with a bare snippet. */
  codeOnlyShare: number;
  random: Random;
}

const MIN_TITLE_WORDS = 3;
/** "[Bug]", "cmd/go:" and the like belong to one tracker's habits, not to the title. */
const TRACKER_PREFIX =
  /^(?:\[[^\]]{1,30}\]:?\s*|[\w./,-]{1,40}(?:, [\w./-]+)*:\s+(?<!(?:Error|Exception):\s+))+/;
const STATUS_SUFFIX = /\s*\[(?:duplicate|closed|on hold)\]$/i;

export function cleanTitle(row: PostRow): string {
  const title = (row.title ?? '').replace(STATUS_SUFFIX, '').replaceAll('`', '').trim();
  return row.repo ? title.replace(TRACKER_PREFIX, '') : title;
}

/** What the model learns from one row, or nothing if the row would teach it badly. */
export function toExample(row: PostRow, options: ExampleOptions): Example | undefined {
  const { tokenizer, inputTokens, codeOnlyShare, random } = options;
  const title = cleanTitle(row);
  const labels = [...tokenizer.encode(title), tokenizer.end];
  if (title.split(/\s+/).length < MIN_TITLE_WORDS || labels.length > MAX_TITLE_TOKENS) return undefined;
  const content = rowContent(row);
  if (isEmpty(content)) return undefined;
  if (content.code.length > 0 && random() < codeOnlyShare) content.prose = '';
  return { input: modelInput(content, rowKind(row), tokenizer, inputTokens), labels };
}

/**
 * Shuffles rows so that well-scored ones and rare topics tend to come first. A run takes as many as
 * it has time for from the front.
 */
export function orderRows(rows: PostRow[], random: Random): PostRow[] {
  const topic = (row: PostRow) => row.repo ?? row.tags?.slice(0, 2).join(' ') ?? '';
  const sizes = new Map<string, number>();
  for (const row of rows) sizes.set(topic(row), (sizes.get(topic(row)) ?? 0) + 1);
  const weight = (row: PostRow) =>
    Math.min(Math.max((row.score ?? 0) + 1, 0.1), 4) / Math.sqrt(sizes.get(topic(row))!);
  // Sorting by exponential draws is weighted sampling without replacement.
  return rows
    .map((row) => ({ row, key: -Math.log(1 - random()) / weight(row) }))
    .sort((a, b) => a.key - b.key)
    .map(({ row }) => row);
}
