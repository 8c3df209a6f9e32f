/** Fits the weights of a softmax over each case's options. A yes-or-no case is a choice between its values and zeros. */
import { weightedSum } from '../src/similar/weights.ts';

export interface Choice<Name extends string> {
  options: Record<Name, number>[];
  chosen: number;
}

const STEPS = 3000;
const DECAY = 1e-3;

export function yesOrNo<Name extends string>(values: Record<Name, number>, isYes: boolean): Choice<Name> {
  const zeros = Object.fromEntries(Object.keys(values).map((name) => [name, 0])) as Record<Name, number>;
  return { options: [zeros, values], chosen: Number(isYes) };
}

/** Gradient descent with momentum, on values scaled to one spread. A "bias" is not decayed. */
export function fit<Name extends string>(
  names: Name[],
  cases: Choice<NoInfer<Name>>[],
): Record<Name, number> {
  const each = (value: (name: Name) => number) =>
    Object.fromEntries(names.map((name) => [name, value(name)])) as Record<Name, number>;
  const spread = each(
    (name) => deviation(cases.map(({ options, chosen }) => options[chosen]![name]).filter(Boolean)) || 1,
  );
  const [weights, speed] = [each(() => 0), each(() => 0)];
  for (let step = 0; step < STEPS; step++) {
    const slope = each((name) => (name === 'bias' ? 0 : DECAY * weights[name] * spread[name] ** 2));
    for (const { options, chosen } of cases) {
      const sums = options.map((values) => weightedSum(weights, values));
      const odds = sums.map((sum) => Math.exp(sum - sums[chosen]!));
      const total = odds.reduce((a, b) => a + b);
      for (const [i, values] of options.entries())
        for (const name of names)
          slope[name] += (values[name] * (odds[i]! / total - Number(i === chosen))) / cases.length;
    }
    for (const name of names) {
      speed[name] = 0.98 * speed[name] - (0.01 * slope[name]) / spread[name] ** 2;
      weights[name] += speed[name];
    }
  }
  return each((name) => Number(weights[name].toFixed(2)));
}

function deviation(values: number[]): number {
  const mean = values.reduce((a, b) => a + b, 0) / values.length;
  return Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
}
