import type { Graph, Value } from './builder.ts';
import { largestDivisor } from './candidates.ts';

/** The threshold lies between e^-24 and 1; this many halvings find it to one part in a million. */
const LOG_RANGE = 24;
const HALVINGS = 24;
const MAX_BLOCK = 256;

/**
 * Nucleus sampling inside a graph: a token, [rows], for each row of `probabilities` [rows, vocabulary]
 * and `uniform` [rows, 1]. It uses no sort and no long running sum, which are slow on a GPU.
 */
export function drawToken(
  g: Graph,
  probabilities: Value,
  uniform: Value,
  topP: Value,
  vocabSize: number,
): Value {
  const lastAxis = g.ints([-1]);
  const zero = g.float(0);
  const above = (log: Value) =>
    g.op('Where', [g.op('GreaterOrEqual', [probabilities, g.op('Exp', [log])]), probabilities, zero]);

  // The highest threshold that still keeps topP of the mass.
  let logThreshold = g.float(-LOG_RANGE);
  for (let i = 1; i <= HALVINGS; i++) {
    const higher = g.op('Add', [logThreshold, g.float(LOG_RANGE / 2 ** i)]);
    const enough = g.op('GreaterOrEqual', [g.op('ReduceSum', [above(higher), lastAxis]), topP]);
    logThreshold = g.op('Where', [enough, higher, logThreshold]);
  }
  const nucleus = above(logThreshold);

  const blocks = g.reshape(nucleus, [0, -1, largestDivisor(vocabSize, MAX_BLOCK)]);
  const beforeBlock = g.op('CumSum', [g.op('ReduceSum', [blocks, lastAxis]), g.ints(1)], { exclusive: 1 });
  const running = g.reshape(g.op('Add', [beforeBlock, g.op('CumSum', [blocks, g.ints(2)])]), [0, -1]);
  // Zero outside the nucleus, so that rounding can never pick a token there.
  const reach = g.op('Where', [g.op('Greater', [nucleus, zero]), running, zero]);
  const target = g.op('Mul', [uniform, g.op('ReduceMax', [reach, lastAxis])]);
  const reached = g.op('GreaterOrEqual', [reach, g.op('Max', [target, g.float(1e-30)])]);
  return g.cast(g.op('ArgMax', [g.cast(reached, 'float32')], { axis: 1, keepdims: 0 }), 'int32');
}
