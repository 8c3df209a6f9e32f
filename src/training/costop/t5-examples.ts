import { tally } from '../../decoding/words.ts';
import type { Tokenizer } from '../../model/tokenizer.ts';
import { MAX_SUMMARY_TOKENS } from '../../summary/limits.ts';
import { methodCode } from '../../summary/methods.ts';
import { t5Input } from '../../summary/t5-input.ts';
import { tokens } from '../../summary/tokens.ts';
import type { Topics } from '../../summary/topics.ts';
import { namesIn } from '../../titles/names.ts';
import type { Example } from '../examples.ts';
import type { CorpusRow } from './corpus.ts';
import type { Lesson } from './lessons.ts';

/** People also paste a method without its class, so every fourth one loses it. */
const LONE_EVERY = 4;
/** Characters in a body that does more than get, set or hand on. */
const REAL_BODY = 120;

/** T5 has time for few of the methods. Accessors teach it little, and so does more of one large project. */
export function worth(classes: CorpusRow[]): (lesson: Lesson) => number {
  const sizes = tally(classes.flatMap(({ project, methods }) => methods.map(() => project)));
  return ({ project, method }) =>
    Math.min(1, method.body.length / REAL_BODY) ** 2 / Math.max(sizes.get(project)!, 300) ** 0.5;
}

export function t5Examples(
  lessons: Lesson[],
  count: number,
  topics: Topics,
  tokenizer: Tokenizer,
  inputTokens: number,
): Example[] {
  const examples: Example[] = [];
  for (const lesson of lessons) {
    if (examples.length === count) break;
    const { summary } = lesson;
    const isLone = examples.length % LONE_EVERY === 0 && lesson.method.name !== lesson.method.owner;
    const method = isLone ? { ...lesson.method, owner: '' } : lesson.method;
    const labels = [...tokenizer.encode(`${summary[0]!.toUpperCase()}${summary.slice(1)}.`), tokenizer.end];
    // A summary that names what the model is not shown teaches it to invent.
    const shown = tokens(`${method.owner} ${methodCode(method)}`).join('');
    const isInvented = (name: string) => !shown.includes(tokens(name).join('').replace(/s$/, ''));
    if (labels.length > MAX_SUMMARY_TOKENS || namesIn(summary).some(isInvented)) continue;
    const about = isLone ? topics.of(methodCode(method)) : lesson.topics();
    const input = t5Input(method, about, topics.labels, tokenizer, inputTokens, []);
    examples.push({ input: Int32Array.from(input), labels: Int32Array.from(labels) });
  }
  return examples;
}
