import { join } from 'node:path';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { type AttentionCache, deviceCache, hostCache } from './attention-cache.ts';
import type { T5Config } from './config.ts';
import { openSession, postTensors, type Runtime } from './session.ts';
import { Stepper } from './stepper.ts';
import { allNames, cacheName, memoryName } from './tensor-names.ts';
import type { Variant } from './variant.ts';

/** Runs the decoder one step at a time, over rows that the caller branches as it likes. */
export class StepEngine {
  readonly kind = 'steps';
  readonly #cache: AttentionCache;

  private constructor(
    private readonly config: T5Config,
    private readonly variant: Variant,
    private readonly encoder: InferenceSession,
    private readonly decoder: InferenceSession,
  ) {
    this.#cache = (variant.cache === 'device' ? deviceCache : hostCache)(
      allNames(cacheName, config.decoderLayers),
      config.heads,
      config.headWidth,
    );
  }

  static async open(
    folder: string,
    config: T5Config,
    variant: Variant,
    runtime: Runtime,
  ): Promise<StepEngine> {
    const onDevice = (name: typeof cacheName) =>
      variant.cache === 'device' ? allNames(name, config.decoderLayers) : [];
    const encoder = await openSession(join(folder, 'encoder.onnx'), runtime, {
      deviceOutputs: onDevice(memoryName),
    });
    const decoder = await openSession(join(folder, 'step.onnx'), runtime, {
      deviceOutputs: onDevice(cacheName).map((name) => `next_${name}`),
      runsInBursts: true,
    });
    return new StepEngine(config, variant, encoder, decoder);
  }

  /** Reads `posts` and lends `use` a Stepper for them. One call at a time. */
  async decode<Result>(posts: number[][], use: (stepper: Stepper) => Promise<Result>): Promise<Result> {
    const { ids, padding } = postTensors(posts);
    const masks: Record<string, Tensor> = this.variant.batched ? { padding } : {};
    const memory = await this.encoder.run({ ids, ...masks });
    try {
      return await use(new Stepper(this.decoder, this.config, this.#cache, { ...memory, ...masks }));
    } finally {
      this.#cache.clear();
      for (const tensor of Object.values(memory)) tensor.dispose();
    }
  }

  async close(): Promise<void> {
    await this.encoder.release();
    await this.decoder.release();
  }
}
