import { rougeL } from './rouge.ts';
import { markdownTable } from './table.ts';
import { type Answer, bestOf, estimate, showEstimate } from './title-scores.ts';

export interface Entrant {
  name: string;
  answers: Answer[];
}

/** Two models' ROUGE-L on the same posts, and a verdict that allows for chance. */
export function comparison(ours: Entrant, theirs: Entrant): string {
  const scores = ({ answers }: Entrant, k: number) => answers.map((answer) => bestOf(answer, k, rougeL));
  const gain = (k: number) => {
    const old = scores(theirs, k);
    return estimate(scores(ours, k).map((score, i) => score - old[i]!));
  };
  const ks = [1, 3];
  const table = markdownTable(
    [`ROUGE-L on ${ours.answers.length} posts`, ...ks.map((k) => `@${k}`)],
    [
      ...[ours, theirs].map((model) => [
        model.name,
        ...ks.map((k) => showEstimate(estimate(scores(model, k)))),
      ]),
      ['Difference', ...ks.map((k) => showEstimate(gain(k)))],
    ],
  );
  const { mean, error } = gain(3);
  const verdict =
    Math.abs(mean) <= 2 * error
      ? 'These posts are too few to tell the two apart.'
      : `${(mean > 0 ? ours : theirs).name} is the better model for these posts.`;
  return `${table}\n\n${verdict}`;
}
