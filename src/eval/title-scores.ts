import { words } from '../decoding/words.ts';
import { smoothedBleu } from './bleu.ts';
import { rougeL, rougeN } from './rouge.ts';

export const KS = [1, 3, 5];

const METRICS: Record<string, (guess: string[], reference: string[]) => number> = {
  'BLEUS-4': smoothedBleu,
  'ROUGE-1': (guess, reference) => rougeN(guess, reference, 1),
  'ROUGE-2': (guess, reference) => rougeN(guess, reference, 2),
  'ROUGE-L': rougeL,
};

export interface Answer {
  /** Best first; none if the post was declined. */
  titles: string[];
  reference: string;
  language?: string | null | undefined;
}

export interface Estimate {
  mean: number;
  /** One standard error. */
  error: number;
}

export interface ScoreRow {
  language: string;
  posts: number;
  k: number;
  /** Out of 100, by metric. */
  scores: Record<string, Estimate>;
}

/** Every metric at every K, for each language and then for "all". Metric@K is the best of the first K titles. */
export function scoreTitles(answers: Answer[]): ScoreRow[] {
  const languages = [...new Set(answers.flatMap(({ language }) => language ?? []))].sort();
  const groups = languages.map((name) => ({
    name,
    members: answers.filter(({ language }) => language === name),
  }));
  return [...groups, { name: 'all', members: answers }].flatMap(({ name, members }) =>
    KS.map((k) => {
      const scores = Object.entries(METRICS).map(([metric, score]) => {
        const best = ({ titles, reference }: Answer) =>
          100 * Math.max(0, ...titles.slice(0, k).map((title) => score(words(title), words(reference))));
        return [metric, estimate(members.map(best))] as const;
      });
      return { language: name, posts: members.length, k, scores: Object.fromEntries(scores) };
    }),
  );
}

export function estimate(values: number[]): Estimate {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, error: Math.sqrt(squares / Math.max(1, values.length - 1) / values.length) };
}

/** A Markdown table that also reads well in a terminal. */
export function scoreTable(rows: ScoreRow[]): string {
  const head = ['Language', 'Posts', 'K', ...Object.keys(METRICS)];
  const body = rows.map(({ language, posts, k, scores }) => [
    language,
    String(posts),
    String(k),
    ...Object.values(scores).map(({ mean, error }) => `${mean.toFixed(1)} ± ${error.toFixed(1)}`),
  ]);
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((cells) => cells[column]!.length)));
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column]!)).join(' | ')} |`)
    .join('\n');
}
