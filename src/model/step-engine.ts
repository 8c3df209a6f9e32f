import { join } from 'node:path';
import { type InferenceSession, Tensor } from 'onnxruntime-node';
import { type AttentionCache, deviceCache, hostCache } from './attention-cache.ts';
import type { T5Config } from './config.ts';
import { openSession, postTensors, type Runtime } from './session.ts';
import { allNames, cacheName, memoryName } from './tensor-names.ts';
import type { Variant } from './variant.ts';

/** `token` follows the row that had index `parent` in the same post one step ago. */
export interface Row {
  token: number;
  parent: number;
}

/** Takes each post's rows one token further, and gives each row a score for every token. */
export type Step = (rows: Row[][], output?: 'probabilities' | 'logits') => Promise<Float32Array[][]>;

/** Runs the decoder one step at a time, over rows that the caller branches as it likes. */
export class StepEngine {
  readonly kind = 'steps';
  readonly #cache: AttentionCache;
  readonly #cacheNames: string[];

  private constructor(
    private readonly config: T5Config,
    private readonly variant: Variant,
    private readonly encoder: InferenceSession,
    private readonly decoder: InferenceSession,
  ) {
    this.#cacheNames = allNames(cacheName, config.decoderLayers);
    this.#cache = (variant.cache === 'device' ? deviceCache : hostCache)(
      this.#cacheNames,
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
    const onDevice = (names: string[]) =>
      variant.cache === 'device'
        ? { preferredOutputLocation: Object.fromEntries(names.map((name) => [name, 'gpu-buffer' as const])) }
        : {};
    const encoder = await openSession(join(folder, 'encoder.onnx'), runtime, {
      ...onDevice(allNames(memoryName, config.decoderLayers)),
      // Its threads would go on spinning while the decoder needs the cores.
      extra: { session: { force_spinning_stop: '1' } },
    });
    const nextCaches = allNames(cacheName, config.decoderLayers).map((name) => `next_${name}`);
    const decoder = await openSession(join(folder, 'step.onnx'), runtime, onDevice(nextCaches));
    return new StepEngine(config, variant, encoder, decoder);
  }

  /** Reads `posts` and lends `use` the function that decodes them. One call at a time. */
  async decode<Result>(posts: number[][], use: (step: Step) => Promise<Result>): Promise<Result> {
    const { ids, padding } = postTensors(posts);
    const masks: Record<string, Tensor> = this.variant.batched ? { padding } : {};
    const memory = await this.encoder.run({ ids, ...masks });
    try {
      return await use(this.#stepper({ ...memory, ...masks }));
    } finally {
      this.#cache.clear();
      for (const tensor of Object.values(memory)) tensor.dispose();
    }
  }

  #stepper(fixed: Record<string, Tensor>): Step {
    const { heads, vocabSize } = this.config;
    /** By post and row of the last step: the nodes that a row after it attends to. */
    let lineage: number[][][] = [];
    let nodes = 1;
    let steps = 0;

    return async (posts, output = 'probabilities') => {
      // Posts with fewer rows are filled up with rows that attend to the blank.
      const width = Math.max(...posts.map((rows) => rows.length));
      const tokens = new Int32Array(posts.length * width);
      const paths = new Int32Array(tokens.length * heads * ++steps);
      lineage = posts.map((rows, post) =>
        rows.map(({ token, parent }, row) => {
          const at = post * width + row;
          const ancestors = lineage[post]?.[parent] ?? [0];
          tokens[at] = token;
          for (let head = 0; head < heads; head++) {
            for (let i = 0; i < steps; i++)
              paths[(at * heads + head) * steps + i] = ancestors[i]! * heads + head;
          }
          return [...ancestors, nodes + at];
        }),
      );

      const results = await this.decoder.run(
        {
          ...fixed,
          ...this.#cache.tables,
          tokens: new Tensor(tokens, [posts.length, width]),
          paths: new Tensor(paths, [tokens.length, heads, steps]),
        },
        [output, ...this.#cacheNames.map((name) => `next_${name}`)],
      );
      for (const name of this.#cacheNames) this.#cache.extend(name, results[`next_${name}`]!, nodes * heads);
      nodes += tokens.length;

      const scores = results[output]!.data as Float32Array; // [posts, width, vocabulary]
      const scoresAt = (at: number) => scores.subarray(at * vocabSize, (at + 1) * vocabSize);
      return posts.map((rows, post) => rows.map((_, row) => scoresAt(post * width + row)));
    };
  }

  async close(): Promise<void> {
    await this.encoder.release();
    await this.decoder.release();
  }
}
