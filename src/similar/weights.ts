/** bench/fit-similar.ts fits these, to the shipped embedder. See docs/quality.md. */
import type { Signals } from './signals.ts';

/** Orders the candidates: which of them would a maintainer close the query in favour of? */
const RANK = { cosine: 25.4, words: 2.95, cover: 3.97, rare: 1.67, days: -0.85, cited: 1.39, length: -0.38 };

/** The odds that a maintainer would call two posts related. Nothing in it is relative to the other candidates. */
const RELATED = { bias: -10, cosine: 10.15, words: 2.81, rare: 1.08 };

export const rankOf = (signals: Signals) => weightedSum(RANK, signals);

export const chanceOf = (signals: Signals) =>
  1 / (1 + Math.exp(-weightedSum(RELATED, { bias: 1, ...signals })));

export function weightedSum<Name extends string>(
  weights: Record<Name, number>,
  values: Record<NoInfer<Name>, number>,
): number {
  return (Object.keys(weights) as Name[]).reduce((sum, name) => sum + weights[name] * values[name], 0);
}
