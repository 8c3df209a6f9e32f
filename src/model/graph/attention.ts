import type { T5Config } from '../config.ts';
import type { Graph, Value } from './builder.ts';

export interface KeysAndValues {
  keys: Value;
  values: Value;
}

/** From [posts, length, heads × d] to keys [posts, heads, d, length] and values [posts, heads, length, d]. */
export function byHead(g: Graph, { heads, headWidth }: T5Config, keys: Value, values: Value): KeysAndValues {
  return {
    keys: g.transpose(g.reshape(keys, [0, 0, heads, headWidth]), [0, 2, 3, 1]),
    values: g.transpose(g.reshape(values, [0, 0, heads, headWidth]), [0, 2, 1, 3]),
  };
}

/** All rows of a post, [posts, rows, heads × d], attend to the one copy of its keys and values. */
export function attend(
  g: Graph,
  config: T5Config,
  queries: Value,
  memory: KeysAndValues,
  bias?: Value,
): Value {
  const { heads, headWidth } = config;
  const split = g.transpose(g.reshape(queries, [0, 0, heads, headWidth]), [0, 2, 1, 3]);
  const scores = g.op('MatMul', [split, memory.keys]); // [posts, heads, rows, length]
  const weights = g.op('Softmax', [bias ? g.op('Add', [scores, bias]) : scores]);
  const mixed = g.op('MatMul', [weights, memory.values]); // [posts, heads, rows, d]
  return g.reshape(g.transpose(mixed, [0, 2, 1, 3]), [0, 0, heads * headWidth]);
}

/**
 * Each row attends to its own `past`, [all rows, heads, steps, d], and to itself, [all rows, heads, 1, d].
 * The two are scored apart, because joining them would copy the past once more.
 */
export function attendToPast(
  g: Graph,
  query: Value,
  past: KeysAndValues,
  own: KeysAndValues,
  bias: Value,
): Value {
  // The runtime folds the transpose into the product.
  const score = (keys: Value) => g.op('MatMul', [query, g.transpose(keys, [0, 1, 3, 2])]);
  const scores = g.op('Concat', [score(past.keys), score(own.keys)], { axis: 3 });
  const weights = g.op('Softmax', [g.op('Add', [scores, bias])]); // [all rows, heads, 1, steps + 1]
  const slice = (from: number, to: number) =>
    g.op('Slice', [weights, g.ints([from]), g.ints([to]), g.ints([3])]);
  return g.op('Add', [
    g.op('MatMul', [slice(0, -1), past.values]),
    g.op('Mul', [slice(-1, 2 ** 31 - 1), own.values]),
  ]);
}
