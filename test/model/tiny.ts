import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { DEVICES } from '../../src/model/devices.ts';
import { openEngine } from '../../src/model/engine.ts';
import { cachedGraphs } from '../../src/model/graph-cache.ts';
import { Safetensors } from '../../src/model/safetensors.ts';
import { findModel } from '../../src/model/source.ts';

export const SHAPES = ['t5', 'flan-t5', 'codet5'];

const root = mkdtempSync(join(tmpdir(), 'titlesmith-'));
afterAll(() => rmSync(root, { recursive: true }));

export const scratch = () => mkdtempSync(join(root, 'test-'));
export const cache = { folder: scratch() };

export const tinyFolder = (shape: string) =>
  fileURLToPath(new URL(`../fixtures/tiny/${shape}`, import.meta.url));

/** What PyTorch gave: see make_tiny_models.py. */
export function expected(shape: string) {
  const logits = new Safetensors(join(tinyFolder(shape), 'logits.safetensors'));
  const json = JSON.parse(readFileSync(join(tinyFolder(shape), 'expected.json'), 'utf8'));
  return { ...json, base: logits.read('base').data, adapter: logits.read('adapter').data };
}

/** Any device's graphs, run on `device`. */
export async function open(folder: string, variant = {}, device = 'cpu') {
  const source = await findModel(folder, cache);
  const fp32 = { ...DEVICES.cpu.variant, precision: 'fp32' };
  const engine = await openEngine(await cachedGraphs(source, { ...fp32, ...variant }, cache), {
    device,
    threads: 1,
  });
  return { engine, config: source.config };
}

/** The logits after each token of `title`, for each of `posts`. */
export function feed(engine, posts: number[][], title: number[]): Promise<number[][]> {
  return engine.decode(posts, async (stepper) => {
    const scores = posts.map(() => []);
    for (const token of title) {
      const rows = await stepper.logits(posts.map(() => [{ token, parent: 0 }]));
      for (const [post, [row]] of rows.entries()) scores[post].push(...row);
    }
    return scores;
  });
}

/** The next-token probabilities after each token of `title`. */
export async function probabilitiesAfter(
  { engine, config },
  post: number[],
  title: number[],
  temperature = 1,
): Promise<number[][]> {
  const [logits] = await feed(engine, [post], title);
  return title.map((_, i) => {
    const weights = logits
      .slice(i * config.vocabSize, (i + 1) * config.vocabSize)
      .map((score) => Math.exp(score / temperature));
    const total = weights.reduce((a, b) => a + b);
    return weights.map((weight) => weight / total);
  });
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>): number {
  if (a.length !== b.length) throw new Error(`Lengths differ: ${a.length} and ${b.length}`);
  return Array.from(a).reduce((gap, value, i) => Math.max(gap, Math.abs(value - b[i])), 0);
}
