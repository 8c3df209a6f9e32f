import type { Random } from '../decoding/random.ts';
import type { DecodedSample } from '../titles/choose.ts';
import type { SampleOptions } from '../titles/trees.ts';
import type { MethodText } from './methods.ts';

/** Draws sentences about a method, given the topics of its class. */
export type Writer = (
  method: MethodText,
  topics: number[],
  random: Random,
  options: SampleOptions,
) => Promise<DecodedSample[]>;
