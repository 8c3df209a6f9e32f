import { words } from '../decoding/words.ts';
import { smoothedBleu } from './bleu.ts';
import { rougeL, rougeN } from './rouge.ts';
import { markdownTable } from './table.ts';

export const KS = [1, 3, 5];

type Metric = (guess: string[], reference: string[]) => number;

const METRICS: Record<string, Metric> = {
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

/** Every metric at every K, for each language and then for "all". */
export function scoreTitles(answers: Answer[]): ScoreRow[] {
  const languages = [...new Set(answers.flatMap(({ language }) => language ?? []))].sort();
  const groups = languages.map((name) => ({
    name,
    members: answers.filter(({ language }) => language === name),
  }));
  return [...groups, { name: 'all', members: answers }].flatMap(({ name, members }) =>
    KS.map((k) => {
      const scores = Object.entries(METRICS).map(([metric, score]) => {
        return [metric, estimate(members.map((answer) => bestOf(answer, k, score)))] as const;
      });
      return { language: name, posts: members.length, k, scores: Object.fromEntries(scores) };
    }),
  );
}

/** Metric@K: the best of the first K titles, out of 100. */
export function bestOf({ titles, reference }: Answer, k: number, metric: Metric): number {
  return 100 * Math.max(0, ...titles.slice(0, k).map((title) => metric(words(title), words(reference))));
}

export function estimate(values: number[]): Estimate {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const squares = values.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  return { mean, error: Math.sqrt(squares / Math.max(1, values.length - 1) / values.length) };
}

export function showEstimate({ mean, error }: Estimate): string {
  return `${mean.toFixed(1)} ± ${error.toFixed(1)}`;
}

export function scoreTable(rows: ScoreRow[]): string {
  return markdownTable(
    ['Language', 'Posts', 'K', ...Object.keys(METRICS)],
    rows.map(({ language, posts, k, scores }) => [
      language,
      String(posts),
      String(k),
      ...Object.values(scores).map(showEstimate),
    ]),
  );
}

/** ROUGE-L alone, with a column for each language. */
export function methodTable(rows: (ScoreRow & { method: string })[]): string {
  const languages = [...new Set(rows.map(({ language }) => language))];
  const body = rows
    .filter(({ language }) => language === 'all')
    .map(({ method, k, scores }) => {
      const same = rows.filter((row) => row.method === method && row.k === k && row.language !== 'all');
      return [
        method,
        String(k),
        ...same.map((row) => row.scores['ROUGE-L']!.mean.toFixed(1)),
        showEstimate(scores['ROUGE-L']!),
      ];
    });
  return markdownTable(['ROUGE-L', 'K', ...languages], body);
}
