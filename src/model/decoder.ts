import { join } from 'node:path';
import type { InferenceSession, Tensor } from 'onnxruntime-node';
import { type AttentionCache, deviceCache, hostCache } from './attention-cache.ts';
import type { T5Config } from './config.ts';
import { discard } from './discard.ts';
import { Embeddings } from './embeddings.ts';
import type { Graphs } from './graph-cache.ts';
import { openSession, type Runtime } from './session.ts';
import { Stepper } from './stepper.ts';
import { allNames, cacheName } from './tensor-names.ts';

/** What the encoder made of some posts. */
export type Memory = Record<string, Tensor>;

/** The step graph with its attention cache. */
export class Decoder {
  private constructor(
    private readonly session: InferenceSession,
    private readonly config: T5Config,
    private readonly cache: AttentionCache,
    readonly embeddings: Embeddings,
  ) {}

  static async open({ folder, config, variant }: Graphs, runtime: Runtime): Promise<Decoder> {
    const names = allNames(cacheName, config.decoderLayers);
    const onDevice = variant.cache === 'device';
    const session = await openSession(join(folder, 'step.onnx'), runtime, {
      deviceOutputs: onDevice ? names.map((name) => `next_${name}`) : [],
      runsInBursts: true,
    });
    return new Decoder(
      session,
      config,
      (onDevice ? deviceCache : hostCache)(names, config.heads, config.headWidth),
      new Embeddings(folder, config.width),
    );
  }

  /** Lends `use` a Stepper for the posts in `memory`, and then frees that. One call at a time. */
  async decode<Result>(memory: Memory, use: (stepper: Stepper) => Promise<Result>): Promise<Result> {
    try {
      return await use(new Stepper(this.session, this.config, this.cache, this.embeddings, memory));
    } finally {
      this.cache.clear();
      discard(Object.values(memory));
    }
  }

  close(): Promise<void> {
    this.embeddings.close();
    return this.session.release();
  }
}
