import { join } from 'node:path';
import { type InferenceSession, Tensor } from 'onnxruntime-node';
import { type NucleusShape, nucleusInputs } from './nucleus-shape.ts';
import { openSession, postTensors, type Runtime } from './session.ts';

export interface LoopSampling extends NucleusShape {
  samples: number;
  maxTokens: number;
}

/** Draws all samples of several posts in one run of one graph. */
export class LoopEngine {
  readonly kind = 'loop';

  private constructor(private readonly session: InferenceSession) {}

  static async open(folder: string, runtime: Runtime): Promise<LoopEngine> {
    return new LoopEngine(await openSession(join(folder, 'loop.onnx'), runtime));
  }

  /** Tokens by post and sample; what follows a sample's first end token means nothing. Each post draws from its own `randoms`. */
  async sample(posts: number[][], randoms: (() => number)[], sampling: LoopSampling): Promise<number[][][]> {
    const { samples, maxTokens } = sampling;
    const rows = posts.length * samples;
    const uniforms = new Float32Array(maxTokens * rows).map((_, at) =>
      randoms[Math.floor((at % rows) / samples)]!(),
    );
    const { tokens } = await this.session.run({
      ...postTensors(posts),
      uniforms: new Tensor(uniforms, [maxTokens, posts.length, samples]),
      ...nucleusInputs(sampling),
    });
    const drawn = tokens!.data as Int32Array; // [steps, posts, samples]
    const sampleAt = (row: number) =>
      Array.from({ length: tokens!.dims[0]! }, (_, step) => drawn[step * rows + row]!);
    return posts.map((_, post) =>
      Array.from({ length: samples }, (_, sample) => sampleAt(post * samples + sample)),
    );
  }

  close(): Promise<void> {
    return this.session.release();
  }
}
