import type { T5Config } from '../config.ts';
import type { Graph, Value } from './builder.ts';
import type { Layers } from './layers.ts';

/** T5's learned bias for each of `offsets`, a key's position minus its query's: [heads, ...offsets]. */
export function positionBias(
  g: Graph,
  { config, weights }: Layers,
  stack: 'encoder' | 'decoder',
  offsets: Value,
): Value {
  const { heads, maxDistance } = config;
  const byBucket = weights.read(`${stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`).data;
  const span = 2 * maxDistance + 1;
  const byOffset = new Float32Array(heads * span).map((_, at) => {
    const offset = (at % span) - maxDistance;
    return byBucket[bucket(offset, stack === 'encoder', config) * heads + Math.floor(at / span)]!;
  });
  const clipped = g.op('Clip', [offsets, g.ints(-maxDistance), g.ints(maxDistance)]);
  const columns = g.op('Add', [clipped, g.ints(maxDistance)]);
  return g.op('Gather', [g.constant('float32', [heads, span], byOffset), columns], { axis: 1 });
}

/** Near offsets have a bucket each, far ones share by logarithm. The encoder splits the buckets between both sides. */
function bucket(offset: number, twoSided: boolean, { buckets, maxDistance }: T5Config): number {
  const count = twoSided ? buckets / 2 : buckets;
  const side = twoSided && offset > 0 ? count : 0;
  const distance = twoSided ? Math.abs(offset) : Math.max(0, -offset);
  const exact = Math.floor(count / 2);
  if (distance < exact) return side + distance;
  // The nudge keeps exact powers, such as 16 of 8..128, from rounding down into the bucket below.
  const far = Math.floor(
    (Math.log(distance / exact) / Math.log(maxDistance / exact)) * (count - exact) + 1e-9,
  );
  return side + Math.min(exact + far, count - 1);
}
