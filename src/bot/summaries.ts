import type { InferenceQueue, SummaryJob } from '../inference/queue.ts';
import { InputError } from '../post/content.ts';
import { isOtherLanguage, JAVA_ONLY } from '../post/java-file.ts';
import type { Post, Summary } from '../post/post.ts';
import { readPost } from './read-post.ts';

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

/** The texts in a post that may be Java. */
export function javaIn(post: Post): string[] {
  const files = (post.files ?? []).filter(({ name }) => !isOtherLanguage(name));
  // Each whole text comes first: in unfenced code, a comment can look like prose and cut a class in two.
  const whole = [post.body, ...files.map(({ text }) => text)].filter(
    (text) => text.includes('(') && !/^\s*(?:```|~~~)/m.test(text),
  );
  const texts = [...new Set([...whole, ...readPost({ ...post, files }).code])];
  if (texts.length > 0) return texts;
  throw new InputError(
    files.length < (post.files?.length ?? 0)
      ? JAVA_ONLY
      : 'I summarise Java methods, and found no code. Send a whole method or class.',
  );
}
