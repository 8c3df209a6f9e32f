import type { Sample } from '../decoding/prefix-tree.ts';
import type { Random } from '../decoding/random.ts';
import { MAX_TITLE_TOKENS } from './limits.ts';
import type { Model } from './model.ts';
import { growTrees, type SampleOptions } from './trees.ts';

/** Nucleus samples for each of `inputs`, each drawn from its own source in `randoms`. The same tokens may come twice. */
export async function sample(
  { engine, twin, config }: Pick<Model, 'engine' | 'twin' | 'config'>,
  inputs: number[][],
  randoms: Random[],
  { samples, topP, temperature }: SampleOptions,
  maxTokens = MAX_TITLE_TOKENS,
): Promise<Sample[][]> {
  const { startToken, endToken } = config;
  const options = { samples, topP, temperature, maxTokens, startToken, endToken };
  if (engine.kind === 'loop') {
    const drawn = await engine.sample(inputs, randoms, options);
    return drawn.map((rows) => rows.map((tokens) => upToEnd(tokens, endToken)));
  }
  return engine.decode(inputs, async (stepper, memory) => {
    if (!twin || samples === 1) return growTrees(stepper, randoms, options);
    const seeds = randoms.map((random) => Math.floor(random() * 2 ** 32));
    const halves = [
      twin.sample(memory, seeds, { ...options, samples: Math.ceil(samples / 2) }),
      growTrees(stepper, randoms, { ...options, samples: Math.floor(samples / 2) }),
    ] as const;
    // Even if one fails, the other must be done before the next post.
    await Promise.allSettled(halves);
    const [theirs, ours] = await Promise.all(halves);
    return ours.map((own, post) => [...own, ...theirs[post]!]);
  });
}

function upToEnd(tokens: number[], endToken: number): Sample {
  const end = tokens.indexOf(endToken);
  return { tokens: end < 0 ? tokens : tokens.slice(0, end), count: 1, ended: end >= 0 };
}
