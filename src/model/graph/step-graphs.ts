/** The two graphs behind StepEngine: one reads the posts, the other takes one step. */
import { cacheName, memoryName, PARTS } from '../tensor-names.ts';
import type { Variant } from '../variant.ts';
import { Graph } from './builder.ts';
import { candidates } from './candidates.ts';
import { decode } from './decoder.ts';
import { encode } from './encoder.ts';
import type { Layers } from './layers.ts';

export function paddingInput(g: Graph): string {
  return g.input('padding', 'float32', ['posts', 1, 1, 'length']);
}

export function encoderGraph(layers: Layers, { batched }: Variant): Graph {
  const g = new Graph();
  const memory = encode(
    g,
    layers,
    g.input('ids', 'int32', ['posts', 'length']),
    batched ? paddingInput(g) : undefined,
  );
  for (const [layer, tensors] of memory.entries()) {
    for (const part of PARTS) g.output(memoryName(layer, part), tensors[part]);
  }
  return g;
}

/**
 * The cache of each layer is one table, [nodes × heads, d], to which every step appends. `paths` lists each
 * row's ancestors in it, so branching copies nothing.
 */
export function stepGraph(layers: Layers, { batched, cache }: Variant): Graph {
  const { heads, headWidth, decoderLayers, vocabSize } = layers.config;
  const g = new Graph();
  const tokens = g.input('tokens', 'int32', ['posts', 'rows']);
  const paths = g.input('paths', 'int32', ['all_rows', heads, 'steps']);
  const memory = Array.from({ length: decoderLayers }, (_, layer) => ({
    keys: g.input(memoryName(layer, 'keys'), 'float32', ['posts', heads, headWidth, 'length']),
    values: g.input(memoryName(layer, 'values'), 'float32', ['posts', heads, 'length', headWidth]),
  }));
  const gather = (name: string) => g.op('Gather', [g.input(name, 'float32', ['entries', headWidth]), paths]);

  const { logits, added } = decode(g, layers, {
    tokens,
    memory,
    padding: batched ? paddingInput(g) : undefined,
    past: (layer) => ({ keys: gather(cacheName(layer, 'keys')), values: gather(cacheName(layer, 'values')) }),
    steps: g.length(paths, 2),
  });
  g.output('logits', logits);
  const probabilities = g.reshape(g.op('Softmax', [logits]), [-1, vocabSize]);
  const likely = candidates(g, probabilities, g.input('top_p', 'float32', []), vocabSize);
  g.output('likely_groups', likely.groups, 'int32');
  g.output('likely_probabilities', likely.probabilities);
  g.output('likely_thresholds', likely.thresholds);
  for (const [layer, tensors] of added.entries()) {
    for (const part of PARTS) {
      const name = cacheName(layer, part);
      // The host appends in place. A device's buffer can only be extended by the graph.
      const extended = () => g.op('Concat', [name, g.reshape(tensors[part], [-1, headWidth])], { axis: 0 });
      g.output(`next_${name}`, cache === 'device' ? extended() : tensors[part]);
    }
  }
  return g;
}
