import { type InferenceSession, Tensor } from 'onnxruntime-node';
import type { AttentionCache } from './attention-cache.ts';
import type { T5Config } from './config.ts';
import { discard } from './discard.ts';
import type { Embeddings } from './embeddings.ts';
import { LIKELY_OUTPUTS, type LikelyTokens, readLikelyTokens } from './likely-tokens.ts';
import { type NucleusShape, nucleusInputs } from './nucleus-shape.ts';

/** `token` follows the row that had index `parent` in the same post one step ago. */
export interface Row {
  token: number;
  parent: number;
}

/** Takes the rows of some posts one token further with each call. */
export class Stepper {
  /** By post and row of the last step: the nodes that a row after it attends to. */
  #lineage: number[][][] = [];
  #nodes = 1;
  #steps = 0;

  constructor(
    private readonly session: InferenceSession,
    private readonly config: T5Config,
    private readonly cache: AttentionCache,
    private readonly embeddings: Embeddings,
    /** What the encoder made of the posts. */
    private readonly memory: Record<string, Tensor>,
  ) {}

  /** For each row, some tokens among which is its whole nucleus. */
  async likelyTokens(posts: Row[][], shape: NucleusShape): Promise<LikelyTokens[][]> {
    const { results, width } = await this.#step(posts, shape, LIKELY_OUTPUTS);
    const rows = readLikelyTokens(results, this.config.vocabSize);
    discard(LIKELY_OUTPUTS.map((name) => results[name]!));
    return byPost(posts, width, (at) => rows[at]!);
  }

  /** For each row, the score of every token. */
  async logits(posts: Row[][]): Promise<Float32Array[][]> {
    const { vocabSize } = this.config;
    const { results, width } = await this.#step(posts, { topP: 0, temperature: 1 }, ['logits']);
    const logits = results.logits!.data as Float32Array; // [posts, width, vocabulary]
    return byPost(posts, width, (at) => logits.subarray(at * vocabSize, (at + 1) * vocabSize));
  }

  async #step(
    posts: Row[][],
    shape: NucleusShape,
    outputs: string[],
  ): Promise<{ results: Record<string, Tensor>; width: number }> {
    const { heads } = this.config;
    const steps = ++this.#steps;
    // Posts with fewer rows are filled up with rows that attend to the blank.
    const width = Math.max(...posts.map((rows) => rows.length));
    const tokens = new Int32Array(posts.length * width);
    const paths = new Int32Array(tokens.length * heads * steps);
    this.#lineage = byPost(posts, width, (at, { token, parent }, post) => {
      const ancestors = this.#lineage[post]?.[parent] ?? [0];
      tokens[at] = token;
      for (let head = 0; head < heads; head++) {
        for (let i = 0; i < steps; i++) paths[(at * heads + head) * steps + i] = ancestors[i]! * heads + head;
      }
      return [...ancestors, this.#nodes + at];
    });

    const embedded = this.embeddings.of(tokens, posts.length);
    const tables = Object.keys(this.cache.tables);
    const results = await this.session.run(
      {
        ...this.memory,
        ...this.cache.tables,
        embedded,
        paths: new Tensor(paths, [tokens.length, heads, steps]),
        ...nucleusInputs(shape),
      },
      [...outputs, ...tables.map((name) => `next_${name}`)],
    );
    for (const name of tables) this.cache.extend(name, results[`next_${name}`]!, this.#nodes * heads);
    discard([embedded]);
    this.#nodes += tokens.length;
    return { results, width };
  }
}

/** Maps each row, given its place `at` in the graph's tensors, which have `width` rows for every post. */
function byPost<Item>(
  posts: Row[][],
  width: number,
  map: (at: number, row: Row, post: number) => Item,
): Item[][] {
  return posts.map((rows, post) => rows.map((row, i) => map(post * width + i, row, post)));
}
