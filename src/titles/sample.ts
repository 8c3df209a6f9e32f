import { type Sample, sampleTrees } from '../decoding/prefix-tree.ts';
import type { Random } from '../decoding/random.ts';
import type { Model } from '../model/model.ts';
import { MAX_TITLE_TOKENS } from './limits.ts';

export interface SampleOptions {
  samples: number;
  topP: number;
}

/** Nucleus samples for each of `inputs`, each drawn from its own source in `randoms`. */
export async function sample(
  { engine, config }: Pick<Model, 'engine' | 'config'>,
  inputs: number[][],
  randoms: Random[],
  { samples, topP }: SampleOptions,
  maxTokens = MAX_TITLE_TOKENS,
): Promise<Sample[][]> {
  const { startToken, endToken } = config;
  if (engine.kind === 'steps') {
    const samplings = randoms.map((random) => ({ samples, topP, random }));
    return engine.decode(inputs, (stepper) =>
      sampleTrees((trees) => stepper.likelyTokens(trees, topP), samplings, {
        startToken,
        endToken,
        maxTokens,
      }),
    );
  }
  const drawn = await engine.sample(inputs, randoms, { samples, topP, maxTokens });
  return drawn.map((rows) =>
    rows.map((tokens) => {
      const end = tokens.indexOf(endToken);
      return { tokens: end < 0 ? tokens : tokens.slice(0, end), count: 1, ended: end >= 0 };
    }),
  );
}
