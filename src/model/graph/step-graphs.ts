/** The two graphs behind StepEngine: one reads the posts, the other takes one step. */
import { cacheName, memoryName, PARTS } from '../tensor-names.ts';
import type { Variant } from '../variant.ts';
import type { KeysAndValues } from './attention.ts';
import { Graph, type Value } from './builder.ts';
import { candidates } from './candidates.ts';
import { decode } from './decoder.ts';
import { encode } from './encoder.ts';
import type { Layers } from './layers.ts';

export function paddingInput(g: Graph): Value {
  return g.input('padding', 'float32', ['posts', 1, 1, 'length']);
}

export function encoderGraph(layers: Layers, { batched }: Variant): Graph {
  const g = new Graph();
  const memory = encode(
    g,
    layers,
    g.input('embedded', 'float32', ['posts', 'length', layers.config.width]),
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
  const embedded = g.input('embedded', 'float32', ['posts', 'rows', layers.config.width]);
  const paths = g.input('paths', 'int32', ['all_rows', heads, 'steps']);
  const memory = Array.from({ length: decoderLayers }, (_, layer) => ({
    keys: g.input(memoryName(layer, 'keys'), 'float32', ['posts', heads, headWidth, 'length']),
    values: g.input(memoryName(layer, 'values'), 'float32', ['posts', heads, 'length', headWidth]),
  }));
  function past(layer: number, query: Value): KeysAndValues {
    // A reshape that changes nothing, but waits for the query. Else the runtime gathers for all layers
    // first, and each result has left the CPU's cache by the time it is used.
    const shape = g.op('Concat', [g.op('Shape', [query], { end: 2 }), g.ints([-1])], { axis: 0 });
    const entries = g.op('Reshape', [paths, shape]);
    const gather = (name: string) =>
      g.op('Gather', [g.input(name, 'float32', ['entries', headWidth]), entries]);
    return { keys: gather(cacheName(layer, 'keys')), values: gather(cacheName(layer, 'values')) };
  }

  const { logits, added } = decode(g, layers, {
    embedded,
    memory,
    padding: batched ? paddingInput(g) : undefined,
    past,
    steps: g.length(paths, 2),
  });
  g.output('logits', logits);
  const sharpened = g.op('Mul', [logits, g.input('sharpness', 'float32', [])]);
  const probabilities = g.reshape(g.op('Softmax', [sharpened]), [-1, vocabSize]);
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
