import { copyFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readJson } from '../../model/source.ts';
import { tokens } from '../../summary/tokens.ts';
import type { Topics } from '../../summary/topics.ts';
import {
  codeTokens,
  SPECIAL_WORDS,
  TOPNN_JSON,
  TOPNN_WEIGHTS,
  type TopnnJson,
  Vocabulary,
} from '../../summary/topnn/vocabulary.ts';
import type { Fitted } from '../fit.ts';
import { runJob, type Trainer } from '../job.ts';
import { holdOut, type Lesson } from './lessons.ts';

export interface TopnnRecipe {
  pointer: boolean;
  guidance: boolean;
  /** Of each encoder. The decoder is twice as wide. */
  width: number;
  epochs: number;
  batch: number;
  learningRate: number;
  seed: number;
}

const WORDS = { code: 12_000, summary: 5000 };

export function fitTopnn(
  lessons: Lesson[],
  topics: Topics,
  recipe: TopnnRecipe,
  out: string,
  trainer: Trainer,
): Promise<Fitted> {
  const { pointer, guidance, width, epochs, batch, learningRate, seed } = recipe;
  const json: TopnnJson = {
    pointer,
    topics: guidance,
    codeWords: commonWords(lessons, ({ method }) => codeTokens(method), WORDS.code),
    summaryWords: commonWords(lessons, ({ summary }) => tokens(summary), WORDS.summary),
  };
  const vocabulary = new Vocabulary(json);
  const examples = lessons.map((lesson) => {
    const { code, rare, ...rest } = vocabulary.input(lesson.method, guidance ? lesson.topics() : []);
    return { input: code, ...rest, labels: vocabulary.labels(lesson.summary, rare) };
  });
  const shape = {
    width,
    pointer,
    topics: guidance ? topics.labels.length + 1 : 0,
    codeWords: json.codeWords.length,
    summaryWords: json.summaryWords.length,
  };
  const settings = { shape, minutes: null, epochs, batch, learningRate, seed, heldOut: holdOut(examples) };
  return runJob(
    trainer,
    'topnn.py',
    () => [settings, ...examples],
    async (work) => {
      await copyFile(join(work, 'weights.safetensors'), join(out, TOPNN_WEIGHTS));
      await writeFile(join(out, TOPNN_JSON), `${JSON.stringify(json)}\n`);
      return readJson<Fitted>(work, 'result.json');
    },
  );
}

/** The words that most projects use. One project's own words stay out, so that the model learns to copy them. */
function commonWords(lessons: Lesson[], wordsOf: (lesson: Lesson) => string[], size: number): string[] {
  const uses = new Map<string, { projects: Set<string>; count: number }>();
  for (const lesson of lessons) {
    for (const word of wordsOf(lesson)) {
      const use = uses.get(word) ?? uses.set(word, { projects: new Set(), count: 0 }).get(word)!;
      use.projects.add(lesson.project);
      use.count++;
    }
  }
  const ranked = [...uses]
    .filter(([, { count }]) => count > 1)
    .sort(([, a], [, b]) => b.projects.size - a.projects.size || b.count - a.count);
  return [...SPECIAL_WORDS, ...ranked.map(([word]) => word)].slice(0, size);
}
