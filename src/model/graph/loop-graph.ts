/** The graph behind LoopEngine: the encoder and the whole sampling loop, so that only tokens leave the device. */
import { cacheName, PARTS } from '../tensor-names.ts';
import type { KeysAndValues } from './attention.ts';
import { Graph, type Value } from './builder.ts';
import { decode } from './decoder.ts';
import { drawToken } from './draw.ts';
import { encode } from './encoder.ts';
import type { Layers } from './layers.ts';
import { paddingInput } from './step-graphs.ts';

/** Draws `tokens` [steps, posts, samples] from `uniforms` of that shape, and stops early when all samples have ended. */
export function loopGraph(layers: Layers): Graph {
  const { heads, headWidth, decoderLayers, startToken } = layers.config;
  const g = new Graph();
  const ids = g.input('ids', 'int32', ['posts', 'length']);
  const padding = paddingInput(g);
  const uniforms = g.input('uniforms', 'float32', ['steps', 'posts', 'samples']);
  const topP = g.input('top_p', 'float32', []);
  const sharpness = g.input('sharpness', 'float32', []);
  const embeddings = layers.embeddings(g);
  const body = loopBody(new Graph(g), layers, {
    memory: encode(g, layers, g.op('Gather', [embeddings, ids]), padding),
    embeddings,
    padding,
    uniforms,
    topP,
    sharpness,
  });

  const rowsShape = g.op('Shape', [uniforms], { start: 1 });
  const starts = g.op('Expand', [g.constant('int32', [], Int32Array.of(startToken)), rowsShape]);
  const noneEnded = g.op('Expand', [g.float(0), rowsShape]);
  const blank = g.op('Expand', [g.reshape(noneEnded, [-1, 1, 1, 1]), g.ints([1, heads, 1, headWidth])]);
  const carried = [starts, noneEnded, ...Array<Value>(PARTS.length * decoderLayers).fill(blank)];
  const goOn = g.constant('bool', [], Uint8Array.of(1));
  const results = g.opWithOutputs(carried.length + 1, 'Loop', [g.length(uniforms, 0), goOn, ...carried], {
    body,
  });
  g.output('tokens', results.at(-1)!, 'int32');
  return g;
}

interface Outer {
  embeddings: Value;
  memory: KeysAndValues[];
  padding: Value;
  uniforms: Value;
  topP: Value;
  sharpness: Value;
}

/** Every sample is a row of its own: a GPU gains little from a tree, whose shape only the host could follow. */
function loopBody(g: Graph, layers: Layers, outer: Outer): Graph {
  const { embeddings, memory, padding, uniforms, topP, sharpness } = outer;
  const { heads, headWidth, vocabSize, endToken } = layers.config;
  const step = g.input('step', 'int64', []);
  g.input('go_on', 'bool', []);
  const tokens = g.input('last_tokens', 'int32', ['posts', 'samples']);
  const ended = g.input('ended', 'float32', ['posts', 'samples']);
  const pastInput = (name: string) => g.input(name, 'float32', ['all_rows', heads, 'past_steps', headWidth]);
  const past = memory.map((_, layer) => ({
    keys: pastInput(cacheName(layer, 'keys')),
    values: pastInput(cacheName(layer, 'values')),
  }));

  const steps = g.op('Add', [step, g.ints(1)]);
  const { logits, added } = decode(g, layers, {
    embedded: g.op('Gather', [embeddings, tokens]),
    memory,
    padding,
    past: (layer) => past[layer]!,
    steps,
  });
  const probabilities = g.op('Softmax', [g.reshape(g.op('Mul', [logits, sharpness]), [-1, vocabSize])]);
  const uniform = g.reshape(g.op('Gather', [uniforms, step]), [-1, 1]);
  const drawn = g.op('Reshape', [
    drawToken(g, probabilities, uniform, topP, vocabSize),
    g.op('Shape', [tokens]),
  ]);
  const isEnd = g.op('Equal', [drawn, g.constant('int32', [], Int32Array.of(endToken))]);
  const nowEnded = g.op('Max', [ended, g.cast(isEnd, 'float32')]);

  g.output('next_go_on', g.op('Less', [g.op('ReduceMin', [nowEnded], { keepdims: 0 }), g.float(1)]), 'bool');
  g.output('next_tokens', drawn, 'int32');
  g.output('next_ended', nowEnded);
  for (const [layer, tensors] of added.entries()) {
    for (const part of PARTS) {
      g.output(
        `next_${cacheName(layer, part)}`,
        g.op('Concat', [past[layer]![part], g.reshape(tensors[part], [-1, heads, 1, headWidth])], {
          axis: 2,
        }),
      );
    }
  }
  g.output('drawn', drawn, 'int32');
  return g;
}
