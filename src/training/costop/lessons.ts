import type { Random } from '../../decoding/random.ts';
import type { MethodText } from '../../summary/methods.ts';
import type { Topics } from '../../summary/topics.ts';
import { shuffled } from '../shuffle.ts';
import type { CorpusRow } from './corpus.ts';

export interface Lesson {
  project: string;
  method: MethodText;
  summary: string;
  /** Its class's. They are inferred on first use, since a run may need only some classes. */
  topics(): number[];
}

/** In random order, the heavier ones sooner. */
export function lessonsOf(
  classes: CorpusRow[],
  topics: Topics,
  random: Random,
  weight?: (lesson: Lesson) => number,
): Lesson[] {
  const lessons = classes.flatMap(({ project, code, methods }) => {
    let inferred: number[] | undefined;
    const topicsOfClass = () => (inferred ??= topics.of(code));
    return methods.map(({ summary, ...method }) => ({ project, method, summary, topics: topicsOfClass }));
  });
  return shuffled(lessons, random, weight);
}

/** Takes the examples that the loss is reported on out of `examples`. */
export function holdOut<Example>(examples: Example[]): Example[] {
  return examples.splice(0, Math.min(500, Math.ceil(examples.length / 100)));
}
