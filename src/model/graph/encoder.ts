import { attend, byHead, type KeysAndValues } from './attention.ts';
import type { Graph, Value } from './builder.ts';
import type { Layers } from './layers.ts';
import { positionBias } from './position.ts';

/**
 * Reads `embedded` [posts, length, width] and returns the keys and values that each decoder layer attends to.
 * `padding` [posts, 1, 1, length] is added to the scores.
 */
export function encode(g: Graph, layers: Layers, embedded: Value, padding?: Value): KeysAndValues[] {
  const { config } = layers;
  const positions = g.op('Range', [g.ints(0), g.length(embedded, 1), g.ints(1)]);
  const byPosition = positionBias(
    g,
    layers,
    'encoder',
    g.op('Sub', [positions, g.reshape(positions, [-1, 1])]),
  );
  const bias = padding ? g.op('Add', [byPosition, padding]) : byPosition;

  let x = embedded;
  for (let i = 0; i < config.encoderLayers; i++) {
    const block = `encoder.block.${i}.layer`;
    const names = ['q', 'k', 'v'].map((part) => `${block}.0.SelfAttention.${part}`);
    const [queries, keys, values] = layers.normAndProject(g, x, `${block}.0.layer_norm`, names);
    const mixed = attend(g, config, queries!, byHead(g, config, keys!, values!), bias);
    x = layers.addProjected(g, x, mixed, `${block}.0.SelfAttention.o`);
    x = layers.feedForward(g, x, `${block}.1`);
  }

  const crossAttention = Array.from(
    { length: config.decoderLayers },
    (_, i) => `decoder.block.${i}.layer.1.EncDecAttention`,
  );
  return crossAttention.map((name) => {
    const [keys, values] = layers.normAndProject(g, x, 'encoder.final_layer_norm', [
      `${name}.k`,
      `${name}.v`,
    ]);
    return byHead(g, config, keys!, values!);
  });
}
