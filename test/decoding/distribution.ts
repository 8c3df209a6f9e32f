/** Nucleus sampling by the book, to test the fast ways against. */

export function nucleusBySorting(probabilities: ArrayLike<number>, topP: number): Map<number, number> {
  const kept: [number, number][] = [];
  let mass = 0;
  for (const entry of [...Array.from(probabilities).entries()].sort((a, b) => b[1] - a[1])) {
    if (mass >= topP || entry[1] === 0) break;
    kept.push(entry);
    mass += entry[1];
  }
  return new Map(kept.map(([token, p]) => [token, p / mass]));
}

/** The chance that one independent draw gives each sequence, keyed by its tokens. */
export async function exactDistribution(
  next,
  topP: number,
  endToken: number,
  maxTokens: number,
  prefix = [],
  chance = 1,
  all = new Map(),
) {
  if (prefix.length === maxTokens) return all.set(prefix.join(), chance);
  for (const [token, p] of nucleusBySorting(await next(prefix), topP)) {
    if (token === endToken) all.set(prefix.join(), chance * p);
    else await exactDistribution(next, topP, endToken, maxTokens, [...prefix, token], chance * p, all);
  }
  return all;
}

/** Pearson's chi-square of `samples` against `exact`, in standard deviations from its mean. Rare outcomes are pooled. */
export function chiSquareZ(
  samples: { tokens: number[]; count: number }[],
  exact: Map<string, number>,
): number {
  const total = samples.reduce((sum, { count }) => sum + count, 0);
  const bin = (key: string) => (exact.get(key) * total < 5 ? 'rare' : key);
  const bins = new Map<string, { seen: number; due: number }>();
  for (const [key, chance] of exact)
    bins.set(bin(key), { seen: 0, due: (bins.get(bin(key))?.due ?? 0) + chance * total });
  for (const { tokens, count } of samples) {
    if (!exact.has(tokens.join())) return Number.POSITIVE_INFINITY;
    bins.get(bin(tokens.join())).seen += count;
  }
  const chiSquare = [...bins.values()].reduce((sum, { seen, due }) => sum + (seen - due) ** 2 / due, 0);
  return (chiSquare - (bins.size - 1)) / Math.sqrt(2 * (bins.size - 1));
}
