import { join } from 'node:path';
import type { InferenceSession } from 'onnxruntime-node';
import { Decoder, type Memory } from './decoder.ts';
import type { Graphs } from './graph-cache.ts';
import { openSession, postTensors, type Runtime } from './session.ts';
import type { Stepper } from './stepper.ts';
import { allNames, memoryName } from './tensor-names.ts';

/** Runs the decoder one step at a time, over rows that the caller branches as it likes. */
export class StepEngine {
  readonly kind = 'steps';

  private constructor(
    private readonly batched: boolean,
    private readonly encoder: InferenceSession,
    private readonly decoder: Decoder,
  ) {}

  static async open(graphs: Graphs, runtime: Runtime, decoderThreads = runtime.threads): Promise<StepEngine> {
    const { folder, config, variant } = graphs;
    const encoder = await openSession(join(folder, 'encoder.onnx'), runtime, {
      deviceOutputs: variant.cache === 'device' ? allNames(memoryName, config.decoderLayers) : [],
    });
    return new StepEngine(
      variant.batched,
      encoder,
      await Decoder.open(graphs, { ...runtime, threads: decoderThreads }),
    );
  }

  /** Reads `posts`, and lends `use` a Stepper for them, and their memory for any other Decoder. One call at a time. */
  async decode<Result>(
    posts: number[][],
    use: (stepper: Stepper, memory: Memory) => Promise<Result>,
  ): Promise<Result> {
    const { ids, padding } = postTensors(posts);
    const masks: Memory = this.batched ? { padding } : {};
    const embedded = this.decoder.embeddings.of(ids.data as Int32Array, posts.length);
    const memory = { ...(await this.encoder.run({ embedded, ...masks })), ...masks };
    return this.decoder.decode(memory, (stepper) => use(stepper, memory));
  }

  async close(): Promise<void> {
    await this.encoder.release();
    await this.decoder.close();
  }
}
