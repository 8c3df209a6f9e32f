import { MASKED } from '../tensor-names.ts';
import { attend, attendToPast, type KeysAndValues } from './attention.ts';
import type { Graph, Value } from './builder.ts';
import type { Layers } from './layers.ts';
import { positionBias } from './position.ts';

export interface DecoderInputs {
  /** [posts, rows, width] */
  embedded: Value;
  /** By layer, from the encoder. */
  memory: KeysAndValues[];
  padding: Value | undefined;
  /** [all rows, heads, steps, d]. The first step is a blank that gets no attention, so that none is empty. */
  past: (layer: number, query: Value) => KeysAndValues;
  /** A scalar: how many steps `past` has. */
  steps: Value;
}

/** One step of the decoder: logits [posts, rows, vocabulary], and by layer what joins the past, [posts, rows, heads × d]. */
export function decode(
  g: Graph,
  layers: Layers,
  inputs: DecoderInputs,
): { logits: Value; added: KeysAndValues[] } {
  const { config } = layers;
  const { heads, headWidth } = config;
  const offsets = g.op('Range', [g.op('Sub', [g.ints(1), inputs.steps]), g.ints(1), g.ints(1)]);
  const blank = g.constant('float32', [heads, 1], new Float32Array(heads).fill(MASKED));
  const bias = g.reshape(g.op('Concat', [blank, positionBias(g, layers, 'decoder', offsets)], { axis: 1 }), [
    heads,
    1,
    -1,
  ]);
  const rowsShape = g.op(
    'Concat',
    [g.op('Shape', [inputs.embedded], { end: 2 }), g.ints([heads * headWidth])],
    {
      axis: 0,
    },
  );

  const added: KeysAndValues[] = [];
  let x = inputs.embedded;
  for (let i = 0; i < config.decoderLayers; i++) {
    const block = `decoder.block.${i}.layer`;
    const names = ['q', 'k', 'v'].map((part) => `${block}.0.SelfAttention.${part}`);
    const projected = layers.normAndProject(g, x, `${block}.0.layer_norm`, names);
    added.push({ keys: projected[1]!, values: projected[2]! });
    const [query, keys, values] = projected.map((part) => g.reshape(part, [-1, heads, 1, headWidth]));
    const own = { keys: keys!, values: values! };
    const fromPast = g.op('Reshape', [attendToPast(g, query!, inputs.past(i, query!), own, bias), rowsShape]);
    x = layers.addProjected(g, x, fromPast, `${block}.0.SelfAttention.o`);

    const [queries] = layers.normAndProject(g, x, `${block}.1.layer_norm`, [`${block}.1.EncDecAttention.q`]);
    const fromPost = attend(g, config, queries!, inputs.memory[i]!, inputs.padding);
    x = layers.addProjected(g, x, fromPost, `${block}.1.EncDecAttention.o`);
    x = layers.feedForward(g, x, `${block}.2`);
  }
  return { logits: layers.logits(g, x), added };
}
