import { crc32 } from 'node:zlib';
import type { InferenceQueue, Summaries, SummaryJob, TitleJob, Titles } from '../../src/inference/queue.ts';
import { contentWords } from '../../src/post/words.ts';

const WIDTH = 256;

/** A unit vector with one axis a word, so that the cosine of two texts is the share of words they have in common. */
export function wordVector(text: string): Float32Array {
  const vector = new Float32Array(WIDTH);
  for (const word of contentWords(text)) vector[crc32(word) % WIDTH]! += 1;
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}

/** Stands in for the models where a test is about what is done with their answers. */
export class FakeInference implements InferenceQueue {
  readonly embedder = 'words';
  ready = true;
  readonly titleJobs: TitleJob[] = [];
  /** Replace it to make a job fail or wait. */
  beforeTitles: () => Promise<void> = async () => {};

  async titles(job: TitleJob): Promise<Titles> {
    this.titleJobs.push(job);
    await this.beforeTitles();
    const words = contentWords([job.content.prose, ...job.content.code].join(' '));
    if (words.length === 0) return { titles: [], declined: 'Too little.' };
    return { titles: words.slice(0, job.count).map((word) => ({ text: `About ${word}` })) };
  }

  /** Takes each name before a bracket and a brace for a method. */
  async summaries({ code, from, count }: SummaryJob): Promise<Summaries> {
    const names = [...new Set(code.join('\n').match(/\w+(?=\([^()]*\) \{)/g))];
    const summaries = names
      .slice(from, from + count)
      .map((name) => ({ name, line: 1, summary: `Does ${name}.` }));
    return { summaries, total: names.length, ...(names.length === 0 && { declined: 'Java only.' }) };
  }

  async embed(texts: string[]): Promise<Float32Array[]> {
    return texts.map(wordVector);
  }

  async close(): Promise<void> {}
}
