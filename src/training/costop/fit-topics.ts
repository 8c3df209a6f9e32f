import { copyFile } from 'node:fs/promises';
import { join } from 'node:path';
import { topicTokens } from '../../summary/tokens.ts';
import { TOPIC_FILES } from '../../summary/topics.ts';
import { runJob, type Trainer } from '../job.ts';
import type { CorpusRow } from './corpus.ts';

export interface TopicRecipe {
  /** The numbers of topics to try. */
  topics: number[];
  seed: number;
}

/** `classes` must be in random order, since the first ones choose the number of topics. */
export function fitTopics(
  classes: CorpusRow[],
  { topics, seed }: TopicRecipe,
  out: string,
  trainer: Trainer,
): Promise<void> {
  const rows = [{ topics, seed }, ...classes.map(({ code }) => topicTokens(code).join(' '))];
  return runJob(
    trainer,
    'topics.py',
    () => rows,
    (work) => copyTopics(work, out),
  );
}

export async function copyTopics(from: string, to: string): Promise<void> {
  for (const file of TOPIC_FILES) await copyFile(join(from, file), join(to, file));
}
