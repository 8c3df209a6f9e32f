/** bench/fit-similar.ts fits these, to the shipped embedder. See docs/quality.md. */
import type { Signals } from './signals.ts';

/** Orders the candidates: which of them would a maintainer close the query in favour of? */
const RANK = { cosine: 26, words: 4.5, cover: 4.3, rare: 1.7, days: -0.86, cited: 1.4, length: -0.55 };

/** The odds that a maintainer would call two posts related. Nothing in it is relative to the other candidates. */
const RELATED = { bias: -11.16, cosine: 10.87, words: 3.4, rare: 1 };

export const rankOf = (signals: Signals) => weightedSum(RANK, signals);

export const chanceOf = (signals: Signals) =>
  1 / (1 + Math.exp(-weightedSum(RELATED, { bias: 1, ...signals })));

export function weightedSum<Name extends string>(
  weights: Record<Name, number>,
  values: Record<NoInfer<Name>, number>,
): number {
  return (Object.keys(weights) as Name[]).reduce((sum, name) => sum + weights[name] * values[name], 0);
}
