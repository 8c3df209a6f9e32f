/** What a request would take if it were nothing but its products with the weights. */
import { InferenceSession, Tensor } from 'onnxruntime-node';
import { Graph } from '../src/model/graph/builder.ts';
import type { Precision } from '../src/model/variant.ts';
import { EMBEDDINGS, OUTPUT_LAYER, type Weights } from '../src/model/weights.ts';
import { seconds } from './setup.ts';

/** Large enough for the runtime's best rate, and small enough for the CPU's cache. */
const [ROWS, WIDTH, LAYERS] = [200, 1024, 6];

/** Multiply-adds a second: the best of many runs. */
export async function productRate(precision: Precision, threads: number): Promise<number> {
  const g = new Graph();
  let x = g.input('x', 'float32', [ROWS, WIDTH]);
  const floats = (dims: number[]) =>
    g.constant('float32', dims, new Float32Array(dims.reduce((a, b) => a * b)).fill(1 / WIDTH));
  for (let i = 0; i < LAYERS; i++) {
    x =
      precision === 'fp32'
        ? g.op('MatMul', [x, floats([WIDTH, WIDTH])])
        : g.op('ms.DynamicQuantizeMatMul', [
            x,
            g.constant('int8', [WIDTH, WIDTH], new Int8Array(WIDTH ** 2).fill(1)),
            floats([WIDTH]),
          ]);
  }
  g.output('y', x);
  const session = await InferenceSession.create(g.encode(), { intraOpNumThreads: threads });
  const feeds = { x: new Tensor(new Float32Array(ROWS * WIDTH).fill(1), [ROWS, WIDTH]) };
  let best = Number.POSITIVE_INFINITY;
  for (let i = 0; i < 100; i++) best = Math.min(best, await seconds(() => session.run(feeds)));
  await session.release();
  return (ROWS * WIDTH ** 2 * LAYERS) / best;
}

/** Multiply-adds for each token of the post, and for each node of the tree. */
export function productCounts(weights: Weights): { perToken: number; perNode: number } {
  const counts = { perToken: 0, perNode: 0 };
  for (const [name, [rows, columns]] of weights.shapes()) {
    if (!columns || name === OUTPUT_LAYER || name.includes('relative_attention_bias')) continue;
    // The embeddings stand in for the output layer, which has their size and may be tied to them.
    const isPerNode =
      name === EMBEDDINGS || (name.startsWith('decoder') && !/EncDecAttention\.[kv]/.test(name));
    counts[isPerNode ? 'perNode' : 'perToken'] += rows! * columns;
  }
  return counts;
}
