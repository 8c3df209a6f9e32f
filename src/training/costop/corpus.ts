import { z } from 'zod';

const text = z.string();

/** A row of a corpus's train.jsonl.gz: a class, and those of its methods that have a summary. */
export const corpusRow = z.object({
  project: text,
  code: text,
  methods: z.array(
    z.object({ name: text, owner: text, modifiers: text, signature: text, body: text, summary: text }),
  ),
});
export type CorpusRow = z.infer<typeof corpusRow>;

export const SPLITS = ['train', 'valid', 'test'] as const;
export type Split = (typeof SPLITS)[number];
export const splitFile = (split: Split) => `${split}.jsonl.gz`;
