import type { Graph, Value } from './builder.ts';

/** Tokens are kept or dropped in groups of up to this many. */
const MAX_GROUP = 16;
/** Rising, and close together where most flat rows fall. */
const THRESHOLDS = [-15, -13.5, -12.7, -12, -11.2, -10.2, -9, -7].map((power) => Math.fround(2 ** power));
/** Covers the rounding between this sum and the sampler's. */
const MARGIN = 1e-4;

export interface Candidates {
  /** [kept]: row × groups + group, rising. Group `i` holds the tokens i, i + groups, i + 2 × groups and so on. */
  groups: Value;
  /** [group size, kept] */
  probabilities: Value;
  /** [rows, 1]: the nucleus lies above it. */
  thresholds: Value;
}

export function largestDivisor(of: number, atMost: number): number {
  let divisor = atMost;
  while (of % divisor !== 0) divisor--;
  return divisor;
}

/**
 * Cuts `probabilities` [rows, vocabulary] down to a few groups of tokens that are sure to hold each
 * row's nucleus. Copying whole rows out of the runtime and scanning them costs more than the output layer.
 *
 * If the groups' likeliest tokens above a threshold already add up to `topP`, no token below that
 * threshold is in the nucleus. A row too flat for any threshold keeps every group.
 */
export function candidates(g: Graph, probabilities: Value, topP: Value, vocabSize: number): Candidates {
  const size = largestDivisor(vocabSize, MAX_GROUP);
  const groups = vocabSize / size;
  const lastAxis = g.ints([-1]);
  // A group's tokens lie far apart: that spreads the frequent ones, and lets the maximum run on whole vectors.
  const peaks = g.op('ReduceMax', [g.reshape(probabilities, [0, size, groups]), g.ints([1])], {
    keepdims: 0,
  });

  const needed = g.op('Add', [topP, g.float(MARGIN)]);
  let threshold = g.float(0);
  for (const higher of THRESHOLDS) {
    const mass = g.op('ReduceSum', [
      g.op('ThresholdedRelu', [peaks], { alpha: { float: higher } }),
      lastAxis,
    ]);
    threshold = g.op('Where', [g.op('Greater', [mass, needed]), g.float(higher), threshold]);
  }
  const kept = g.cast(g.op('NonZero', [g.reshape(g.op('Greater', [peaks, threshold]), [-1])]), 'int32'); // [1, kept]

  const int = (value: number) => g.constant('int32', [], Int32Array.of(value));
  const firsts = g.op('Add', [
    kept,
    g.op('Mul', [g.op('Div', [kept, int(groups)]), int(vocabSize - groups)]),
  ]);
  const strides = g.constant(
    'int32',
    [size, 1],
    Int32Array.from({ length: size }, (_, i) => i * groups),
  );
  const places = g.reshape(g.op('Add', [strides, firsts]), [-1]);
  const gathered = g.op('GatherElements', [g.reshape(probabilities, [-1]), places]);
  return {
    groups: g.reshape(kept, [-1]),
    probabilities: g.reshape(gathered, [size, -1]),
    thresholds: threshold,
  };
}
