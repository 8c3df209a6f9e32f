import { join } from 'node:path';
import { type InferenceSession, Tensor } from 'onnxruntime-node';
import type { Branch } from '../../decoding/prefix-tree.ts';
import { Safetensors } from '../../model/safetensors.ts';
import { openSession } from '../../model/session.ts';
import { encoderGraph, stepGraph } from './graphs.ts';
import { TOPNN_WEIGHTS, type TopnnInput, UNKNOWN } from './vocabulary.ts';

/** Gives each branch the probability of every summary word, and then of each of the input's rare words. */
export type NextWords = (branches: Branch[]) => Promise<Float32Array[]>;

const ints = (values: number[]) => new Tensor(Int32Array.from(values), [values.length]);

/** ToPNN on the CPU: it is too small to gain from a GPU. */
export class Network {
  static async load(folder: string, threads: number): Promise<Network> {
    const weights = new Safetensors(join(folder, TOPNN_WEIGHTS));
    const open = (graph: Uint8Array) =>
      openSession(graph, { device: 'cpu', threads }, { keepsScratch: true });
    return new Network(
      await open(encoderGraph(weights)),
      await open(stepGraph(weights)),
      weights.shape('output.bias')[0]!,
    );
  }

  private constructor(
    private readonly encoder: InferenceSession,
    private readonly step: InferenceSession,
    private readonly words: number,
  ) {}

  async begin({ code, topics, copies, rare }: TopnnInput): Promise<NextWords> {
    const { words } = this;
    const hasTopics = this.encoder.inputNames.includes('topics');
    const memory = {
      ...(await this.encoder.run({ code: ints(code), ...(hasTopics && { topics: ints(topics) }) })),
    };
    return async (branches) => {
      const { next_state, generated, copied } = await this.step.run({
        ...memory,
        words: ints(branches.map(({ token }) => (token < words ? token : UNKNOWN))),
        parents: ints(branches.map(({ parent }) => parent)),
      });
      memory.state = next_state!;
      const [fromWords, fromCode] = [generated!.data as Float32Array, copied!.data as Float32Array];
      return branches.map((_, node) => {
        const probabilities = new Float32Array(words + rare.length);
        probabilities.set(fromWords.subarray(node * words, (node + 1) * words));
        for (let i = 0; i < copies.length; i++)
          probabilities[copies[i]!]! += fromCode[node * copies.length + i]!;
        return probabilities;
      });
    };
  }
}
