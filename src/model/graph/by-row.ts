import type { Graph, Value } from './builder.ts';

/** Rows can differ in size a hundredfold, and the runtime has one 8-bit scale for all. This gives each its own. */
export function multiplyByRow(g: Graph, x: Value, multiply: (rows: Value) => Value): Value {
  const size = g.op('Add', [g.op('ReduceMax', [g.op('Abs', [x]), g.ints([-1])]), g.float(1e-12)]);
  return g.op('Mul', [multiply(g.op('Div', [x, size])), size]);
}
