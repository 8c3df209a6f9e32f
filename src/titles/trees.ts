import { type Grammar, type Sample, sampleTrees } from '../decoding/prefix-tree.ts';
import type { Random } from '../decoding/random.ts';
import type { NucleusShape } from '../model/nucleus-shape.ts';
import type { Stepper } from '../model/stepper.ts';

export interface SampleOptions extends NucleusShape {
  samples: number;
}

export type TreeOptions = SampleOptions & Grammar;

/** A prefix tree for each of the stepper's posts. */
export function growTrees(stepper: Stepper, randoms: Random[], options: TreeOptions): Promise<Sample[][]> {
  const { samples, topP } = options;
  const samplings = randoms.map((random) => ({ samples, topP, random }));
  return sampleTrees((trees) => stepper.likelyTokens(trees, options), samplings, options);
}
