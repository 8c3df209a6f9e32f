import type { InferenceQueue, SummaryJob } from '../inference/queue.ts';
import { InputError } from '../post/content.ts';
import type { Summary } from '../post/post.ts';

/** Methods in one job. A class takes several, so that other people's posts get their turn in between. */
const SLICE = 5;

export interface Summarised {
  summaries: Summary[];
  /** How many methods were past the limit. */
  omitted: number;
}

/** The first `limit` methods. Rejects with InputError or BusyError, or on a fault. */
export async function summarize(
  inference: InferenceQueue,
  request: Omit<SummaryJob, 'from' | 'count'>,
  limit: number,
  left?: AbortSignal,
): Promise<Summarised> {
  const summaries: Summary[] = [];
  for (;;) {
    const job = { ...request, from: summaries.length, count: Math.min(SLICE, limit - summaries.length) };
    const slice = await inference.summaries(job, 'asked', left);
    if (slice.declined) throw new InputError(slice.declined);
    summaries.push(...slice.summaries);
    if (summaries.length >= Math.min(slice.total, limit))
      return { summaries, omitted: slice.total - summaries.length };
  }
}

/** Overloads are numbered in their order. */
export function withDistinctNames({ summaries, omitted }: Summarised): Summarised {
  const named = summaries.map((each) => {
    const same = summaries.filter(({ name }) => name === each.name);
    return same.length > 1 ? { ...each, name: `${each.name} (${same.indexOf(each) + 1})` } : each;
  });
  return { summaries: named, omitted };
}
